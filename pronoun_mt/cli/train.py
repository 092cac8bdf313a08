"""`pronoun-mt train`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli import options
from pronoun_mt.cli.train_counted import it, lm
from pronoun_mt.training.presets import PREDICTION, RECOVERY, TRANSLATION, Preset

_EPILOG = """The same command again resumes from the last checkpoint. Anything after -- goes to
fairseq-train, and overrides the defaults."""


@click.group(commands=[it, lm])
def train() -> None:
    """Train a model, and write its bundle."""


def _fairseq_command(preset: Preset) -> Callable[[Callable[..., None]], click.Command]:
    return options.together(
        train.command(epilog=_EPILOG),
        click.argument("data", type=options.PATH),
        click.argument("overrides", nargs=-1, metavar="[-- FAIRSEQ_OPTIONS]"),
        options.output_folder,
        click.option(
            "--checkpoints",
            type=options.PATH,
            metavar="DIR",
            help="Where checkpoints go. The default is the output's name, plus .checkpoints.",
        ),
        click.option(
            "--max-updates",
            "updates",
            type=options.POSITIVE,
            default=preset.updates,
            show_default=True,
            help="The length of the run. The learning rate falls to zero over it.",
        ),
        options.device,
        options.provenance,
    )


def _checkpoint_folder(preset: Preset, output: Path, checkpoints: Path | None) -> Path:
    from pronoun_mt.bundles.folders import check_replaceable

    check_replaceable(output, preset.kind)
    checkpoints = checkpoints or Path(f"{output.resolve()}.checkpoints")
    if checkpoints.resolve().is_relative_to(output.resolve()):
        raise click.UsageError("--checkpoints can't be inside the output, which is replaced whole")
    return checkpoints


def _train_and_export(
    preset: Preset, output: Path, checkpoints: Path | None, licence: str, training_data: str, **run: Any
) -> None:
    from pronoun_mt.training.fairseq_train import fairseq_train

    best = fairseq_train(preset, checkpoints=_checkpoint_folder(preset, output, checkpoints), **run)
    from pronoun_mt.training.export import export_checkpoint

    export_checkpoint(best, output, licence, training_data)


@_fairseq_command(RECOVERY)
def recovery(**arguments: Any) -> None:
    """Train NDPR on DATA, a folder from `prepare recovery`."""
    _train_and_export(RECOVERY, **arguments)


@_fairseq_command(TRANSLATION)
def translation(**arguments: Any) -> None:
    """Train a Transformer on DATA, a folder from `prepare translation`."""
    _train_and_export(TRANSLATION, **arguments)


@_fairseq_command(PREDICTION)
@click.option("--combine-with", metavar="BUNDLE", help="Mix in this model from `train lm`.")
def prediction(
    output: Path, checkpoints: Path | None, licence: str, training_data: str, **run: Any
) -> None:
    """Train the neural pronoun predictor on DATA, a folder of train*.data and valid*.data."""
    from pronoun_mt.training.prediction import train_prediction

    checkpoints = _checkpoint_folder(PREDICTION, output, checkpoints)
    details = {"licence": licence, "training_data": training_data}
    train_prediction(output=output, checkpoints=checkpoints, details=details, **run)
