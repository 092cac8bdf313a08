"""`pronoun-mt translate`"""

from collections.abc import Iterator
from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@options.input_file
@options.output_file
@click.option("--no-recover", is_flag=True, help="Translate the text as it is.")
@click.option(
    "--translator", metavar="BUNDLE", help="A translation bundle: a folder, or a built-in name."
)
@options.recovery_model
@options.threshold
@options.device
def translate(
    file: Path,
    output: Path | None,
    no_recover: bool,
    translator: str | None,
    model: str | None,
    threshold: float | None,
    device: str,
) -> None:
    """Recover dropped pronouns, then translate Chinese to English.

    FILE has one utterance a line, and a blank or [doc] line between conversations.
    Without FILE, read standard input.
    """
    if no_recover and (model or threshold):
        raise click.UsageError("--model and --threshold set up recovery, which --no-recover skips")
    from pronoun_mt.documents.reading import read_texts
    from pronoun_mt.documents.segment import Segment
    from pronoun_mt.documents.writing import write_lines
    from pronoun_mt.translation.bundle_translator import BundleTranslator
    from pronoun_mt.translation.pipeline import translate_segments

    backend = BundleTranslator(translator, device)
    segments: Iterator[Segment] = map(Segment, read_texts(file))
    if not no_recover:
        from pronoun_mt.recovery.recoverer import Recoverer

        segments = Recoverer.load(model, device=device, threshold=threshold).stream(segments)
    write_lines(output, translate_segments(segments, backend))
