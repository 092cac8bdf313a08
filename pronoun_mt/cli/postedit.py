"""`pronoun-mt postedit`"""

from pathlib import Path

import click

from pronoun_mt.cli import files, options


@click.command()
@click.argument("english", type=options.PATH)
@click.argument("french", type=options.PATH)
@options.output_file
@options.output_format(
    "The corrected French, each line's edits and suggestions, or the changed lines.",
    "jsonl",
    "diff",
)
@files.input_format
@click.option("--english-column", metavar="NAME", help="In a table, the column of English.")
@click.option("--french-column", metavar="NAME", help="In a table, the column of French.")
@options.prediction_model
@click.option(
    "--threshold",
    type=click.FloatRange(0.5, 1),
    help="The confidence that an edit needs. Lower repairs more, and breaks more.",
)
@options.device
def postedit(
    english: Path,
    french: Path,
    output: Path | None,
    output_format: str,
    model: str | None,
    threshold: float | None,
    device: str,
    **reading: str | None,
) -> None:
    """Correct the French for "it", "they" and "them" in a translation, and what agrees with it.

    Text files match line by line, with a blank or [doc] line between documents. Subtitles are
    paired by time, and tables by row. For one table with both languages, give it twice.
    """
    from pronoun_mt.prediction.postediting import CONFIDENCE, Posteditor
    from pronoun_mt.prediction.postediting.files import (
        postedit_translation,
        read_translation,
        write_results,
    )
    from pronoun_mt.prediction.predictor import Predictor

    translation = read_translation(english, french, **reading)
    editor = Posteditor(Predictor(model, device), threshold or CONFIDENCE)
    results = list(postedit_translation(editor, translation))
    write_results(translation, results, output, output_format)
