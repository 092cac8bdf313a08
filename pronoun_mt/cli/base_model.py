"""`--base-model`, for every command that may load a pretrained encoder."""

import os
from pathlib import Path

import click

from pronoun_mt.pretrained.location import BASE_VARIABLE


def _export(context: click.Context, parameter: click.Parameter, folder: Path | None) -> None:
    """The option sets the variable for as long as the command runs, so fairseq sees it too."""
    if folder is None:
        return
    previous = os.environ.get(BASE_VARIABLE, "")
    context.call_on_close(lambda: os.environ.update({BASE_VARIABLE: previous}))
    os.environ[BASE_VARIABLE] = str(folder.absolute())


base_model = click.option(
    "--base-model",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    callback=_export,
    expose_value=False,
    help="A folder with the encoder that a large model builds on, in place of the hub.",
)
