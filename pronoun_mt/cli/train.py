"""`pronoun-mt train`"""

from pathlib import Path

import click

from pronoun_mt.cli import options
from pronoun_mt.training.presets import PRESETS, Preset


@click.group()
def train() -> None:
    """Train a model with fairseq-train, and export it."""


def _add_command(preset: Preset) -> None:
    @train.command(
        preset.kind,
        help=f"""Train {preset.summary} on DATA, a folder from `prepare {preset.kind}`.

        The same command again resumes from the last checkpoint. Anything after -- goes to
        fairseq-train, and overrides the defaults.""",
    )
    @click.argument("data", type=options.PATH)
    @click.argument("fairseq_options", nargs=-1, metavar="[-- FAIRSEQ_OPTIONS]")
    @options.output_folder
    @click.option(
        "--checkpoints",
        type=options.PATH,
        metavar="DIR",
        help="Where checkpoints go. The default is the output's name, plus .checkpoints.",
    )
    @click.option(
        "--max-updates",
        type=options.POSITIVE,
        default=preset.updates,
        show_default=True,
        help="The length of the run. The learning rate falls to zero over it.",
    )
    @options.device
    @options.licence
    @options.training_data
    def command(
        data: Path,
        fairseq_options: tuple[str, ...],
        output: Path,
        checkpoints: Path | None,
        max_updates: int,
        device: str,
        licence: str,
        training_data: str,
    ) -> None:
        from pronoun_mt.bundles.folders import check_replaceable
        from pronoun_mt.training.export import export_checkpoint
        from pronoun_mt.training.fairseq_train import fairseq_train

        check_replaceable(output, preset.kind)
        checkpoints = checkpoints or Path(f"{output.resolve()}.checkpoints")
        if checkpoints.resolve().is_relative_to(output.resolve()):
            raise click.UsageError(
                "--checkpoints can't be inside the output, which is replaced whole"
            )
        best = fairseq_train(preset, data, checkpoints, max_updates, device, fairseq_options)
        export_checkpoint(best, output, licence, training_data)


for _preset in PRESETS:
    _add_command(_preset)
