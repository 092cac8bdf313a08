"""`pronoun-mt label-it`"""

from pathlib import Path

import click

from pronoun_mt.cli import options
from pronoun_mt.cli.base_model import base_model


@click.command("label-it")
@options.input_file
@options.output_file
@options.output_format("Labels joined on, as in it-event, or listed with offsets.", "jsonl")
@click.option(
    "--model",
    metavar="BUNDLE",
    help='An "it" bundle: a folder, en-it (the default) or en-it-large.',
)
@base_model
@options.device
def label_it(
    file: Path, output: Path | None, output_format: str, model: str | None, device: str
) -> None:
    """Label each English "it" as anaphoric, event or pleonastic.

    FILE has one sentence a line, and a blank or [doc] line between documents.
    """
    from pronoun_mt.documents.reading import WESTERN, read_texts
    from pronoun_mt.documents.writing import write_lines
    from pronoun_mt.it_function.labelling import label_text, load_it_model

    lines = label_text(load_it_model(model, device), read_texts(file, WESTERN))
    write_lines(output, (x.to_json() if output_format == "jsonl" else x.inline() for x in lines))
