"""`pronoun-mt train`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pronoun_mt.bundles.folders import check_replaceable
from pronoun_mt.cli import files, options
from pronoun_mt.cli.base_model import base_model
from pronoun_mt.cli.train_without_fairseq import encoder, it, lm
from pronoun_mt.training.fairseq_train import Run, fairseq_train
from pronoun_mt.training.presets import PREDICTION, RECOVERY, TRANSLATION, Preset, recovery_preset

_EPILOG = """The same command again resumes from the last checkpoint. Anything after -- goes to
fairseq-train, and overrides the defaults."""


@click.group(commands=[encoder, it, lm])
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
            "--preset",
            "size",
            type=click.Choice(["cpu", "gpu"], case_sensitive=False),
            default="cpu",
            show_default=True,
            help="The size of the model and of the run.",
        ),
        click.option(
            "--max-updates",
            "updates",
            type=options.POSITIVE,
            help="The length of the run. The learning rate falls to zero over it. "
            f"The presets take {preset.cpu.updates} and {preset.gpu.updates}.",
        ),
        options.device,
        options.provenance,
    )


def _run(preset: Preset, output: Path, settings: dict[str, Any], keep: bool = True) -> Run:
    check_replaceable(output, preset.kind)
    run = Run(**settings)
    if run.checkpoints and run.checkpoints.resolve().is_relative_to(output.resolve()):
        raise click.UsageError("--checkpoints can't be inside the output, which is replaced whole")
    usual = options.usual_checkpoints(output) if keep else None
    return run._replace(checkpoints=run.checkpoints or usual)


def _train_and_export(
    preset: Preset, data: Path, output: Path, licence: str, training_data: str, **settings: Any
) -> None:
    best = fairseq_train(preset, data, _run(preset, output, settings))
    from pronoun_mt.training.export import export_checkpoint

    export_checkpoint(best, output, licence, training_data)


@_fairseq_command(RECOVERY)
@click.option(
    "--finetune-from", metavar="BUNDLE", help="Start from this recovery model, such as zh-recovery."
)
@base_model
@files.reading_options
def recovery(
    finetune_from: str | None,
    data: Path,
    output: Path,
    licence: str,
    training_data: str,
    **settings: Any,
) -> None:
    """Train a recoverer on DATA, a folder from `prepare recovery`.

    With --finetune-from, DATA may also be one reviewed file, in any format that `recover` reads.
    For a new model on a pretrained encoder, end with: -- --arch pretrained_encoder
    """
    reading = files.take_reading(settings)
    if finetune_from:
        from pronoun_mt.training.finetuning import finetune_recovery

        run = _run(RECOVERY, output, settings, keep=data.is_dir())
        finetune_recovery(finetune_from, data, reading, run, output, licence, training_data)
    elif data.is_file():
        raise click.UsageError(
            "to train on one file, add --finetune-from zh-recovery, or run `prepare recovery`"
        )
    else:
        preset = recovery_preset(settings["overrides"])
        _train_and_export(preset, data, output, licence, training_data, **settings)


@_fairseq_command(TRANSLATION)
@click.option(
    "--finetune-from", metavar="BUNDLE", help="Start from this translator, such as zh-en."
)
def translation(
    finetune_from: str | None,
    data: Path,
    output: Path,
    licence: str,
    training_data: str,
    **settings: Any,
) -> None:
    """Train a Transformer on DATA, a folder from `prepare translation`.

    With --finetune-from, DATA must have been prepared with --vocabulary-from that bundle.
    """
    if finetune_from:
        from pronoun_mt.training.finetuning import finetune_translation

        run = _run(TRANSLATION, output, settings)
        finetune_translation(finetune_from, data, run, output, licence, training_data)
    else:
        _train_and_export(TRANSLATION, data, output, licence, training_data, **settings)


@_fairseq_command(PREDICTION)
@click.option("--combine-with", metavar="BUNDLE", help="Mix in this model from `train lm`.")
def prediction(
    data: Path,
    output: Path,
    licence: str,
    training_data: str,
    combine_with: str | None,
    **settings: Any,
) -> None:
    """Train the neural pronoun predictor on DATA, a folder of train*.data and valid*.data."""
    from pronoun_mt.training.prediction import train_prediction

    details = {"licence": licence, "training_data": training_data}
    train_prediction(data, output, _run(PREDICTION, output, settings), details, combine_with)
