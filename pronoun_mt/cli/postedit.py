"""`pronoun-mt postedit`"""

from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@click.argument("english", type=options.PATH)
@click.argument("french", type=options.PATH)
@options.output_file
@options.output_format("The corrected French, or each line's edits and suggestions.", "jsonl")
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
) -> None:
    """Correct the French for "it" and "they" in a translation.

    The files match line by line, with a blank or [doc] line between documents.
    """
    from pronoun_mt.documents.reading import WESTERN, read_in_step, read_lines, read_texts
    from pronoun_mt.documents.writing import open_output
    from pronoun_mt.prediction.postediting import CONFIDENCE, Postedited, Posteditor
    from pronoun_mt.prediction.predictor import Predictor

    lines = list(read_lines(french, WESTERN))
    pairs = read_in_step(english, read_texts(english, WESTERN), french, lines)
    editor = Posteditor(Predictor(model, device), threshold or CONFIDENCE)
    results = editor.postedit((source, line.text) for source, line in pairs)
    with open_output(output) as stream:
        for line in lines:
            # The French may end in more blank lines than the English.
            result = next(results, Postedited(line.text, [], []))
            stream.write(
                result.to_json() + "\n" if output_format == "jsonl" else result.edited + line.ending
            )
