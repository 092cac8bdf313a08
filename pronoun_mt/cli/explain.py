"""`pronoun-mt explain`"""

import itertools
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli import files, options
from pronoun_mt.errors import InputError

# Each pronoun repeats its window, so a longer text makes a page that browsers labour over.
MAX_UTTERANCES, MAX_CHARACTERS = 5_000, 100_000


@click.command()
@options.input_file
@options.output_file
@files.reading_options
@options.recovery_model
@options.threshold
@options.device
def explain(
    file: Path,
    output: Path | None,
    model: str | None,
    threshold: float | None,
    device: str,
    **reading: Any,
) -> None:
    """Write an HTML page of what each recovered pronoun attended to.

    FILE is any one file that `recover` reads. Without FILE, read standard input.
    """
    from pronoun_mt.documents.blocks import segments_of
    from pronoun_mt.documents.files import open_file
    from pronoun_mt.documents.reading import display_name
    from pronoun_mt.documents.writing import write_lines

    if output and output.exists() and file.exists() and output.samefile(file):
        raise click.UsageError("the page would replace FILE; give -o another name")
    segments = segments_of(open_file(file, files.take_reading(reading)).blocks)
    lines = list(itertools.islice(segments, MAX_UTTERANCES + 1))
    if len(lines) > MAX_UTTERANCES or sum(len(line.text) for line in lines) > MAX_CHARACTERS:
        raise InputError(
            f"{display_name(file)} is too long for one page: explain takes up to "
            f"{MAX_UTTERANCES:,} utterances and {MAX_CHARACTERS:,} characters"
        )

    from pronoun_mt.recovery import explanation
    from pronoun_mt.recovery.recoverer import Recoverer
    from pronoun_mt.review.explanation_page import render_page

    recoverer = Recoverer.load(model, device=device, threshold=threshold)
    page = render_page(Path(display_name(file)).name, lines, explanation.explain(recoverer, lines))
    write_lines(output, [page])
