"""Arguments and options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli.base_model import base_model
from pronoun_mt.devices import DEVICE_PATTERN

# A missing file is bad input (exit 1), not bad usage, so the reader reports it and click doesn't.
PATH = click.Path(path_type=Path, allow_dash=True, readable=False)
POSITIVE = click.IntRange(min=1)


Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """As if stacked in this order."""

    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def output_format(description: str, *others: str) -> Decorator:
    choice = click.Choice(["plain", *others], case_sensitive=False)
    return click.option(
        "--output-format", type=choice, default="plain", show_default=True, help=description
    )


def _check_device(context: click.Context, parameter: click.Parameter, value: str) -> str:
    if not DEVICE_PATTERN.fullmatch(value.lower()):
        raise click.BadParameter("use auto, cpu, cuda or cuda:N")
    return value.lower()


def usual_checkpoints(output: Path) -> Path:
    return Path(f"{output.resolve()}.checkpoints")


def names_a_folder(name: str) -> bool:
    return name.endswith(("/", os.sep)) or Path(name).is_dir()


def _check_file_name(
    context: click.Context, parameter: click.Parameter, name: str | None
) -> Path | None:
    if name and name.endswith(("/", os.sep)):
        raise click.BadParameter(f"{name} is a folder, and this command writes one file")
    return Path(name) if name else None


input_file = click.argument("file", type=PATH, default="-")
output_file = click.option(
    "-o",
    "--output",
    type=click.Path(allow_dash=True, readable=False),
    callback=_check_file_name,
    metavar="FILE",
    help="Write here instead of to standard output.",
)
output_folder = click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder to write."
)
device = click.option(
    "--device",
    default="auto",
    show_default=True,
    callback=_check_device,
    metavar="auto|cpu|cuda[:N]",
    help="Where to run.",
)
recovery_model = together(
    click.option(
        "--model",
        metavar="BUNDLE",
        help="A recovery bundle: a folder, zh-recovery (the default) or zh-recovery-large.",
    ),
    base_model,
)
threshold = click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True),
    help="The probability that a pronoun needs. The default is the bundle's own.",
)
_licence = click.option(
    "--licence", default="unstated", metavar="TEXT", help="The model's licence, for its manifest."
)
_training_data = click.option(
    "--training-data",
    default="unstated",
    metavar="TEXT",
    help="What the model was trained on, for its manifest.",
)
provenance = together(_licence, _training_data)
prediction_model = together(
    click.option(
        "--model",
        metavar="BUNDLE",
        help="A prediction bundle: a folder, en-fr (the default) or en-fr-large.",
    ),
    base_model,
)
