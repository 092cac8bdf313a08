"""`pronoun-mt recover`"""

import itertools
from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@options.input_file
@options.output_file
@options.output_format("Pronouns filled in, marked as <我>, or listed with offsets and probabilities.", "tagged", "jsonl")
@options.recovery_model
@options.threshold
@options.device
def recover(
    file: Path,
    output: Path | None,
    output_format: str,
    model: str | None,
    threshold: float | None,
    device: str,
) -> None:
    """Fill in the pronouns that Chinese text drops.

    FILE has one utterance a line, and a blank or [doc] line between conversations.
    Without FILE, read standard input.
    """
    from pronoun_mt.documents.jsonl import format_jsonl
    from pronoun_mt.documents.reading import read_lines
    from pronoun_mt.documents.tagged import format_tagged
    from pronoun_mt.documents.writing import open_output
    from pronoun_mt.recovery.recoverer import Recoverer

    recoverer = Recoverer.load(model, device=device, threshold=threshold)
    ahead, lines = itertools.tee(read_lines(file))
    segments = recoverer.stream(line.text for line in ahead)
    with open_output(output) as stream:
        for segment, line in zip(segments, lines, strict=True):
            if output_format == "jsonl":
                stream.write(format_jsonl(segment) + "\n")
            elif output_format == "tagged":
                stream.write(format_tagged(segment) + line.ending)
            else:
                stream.write(segment.recovered + line.ending)
