"""`pronoun-mt export`"""

from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@click.argument("checkpoint", type=options.PATH)
@click.argument("others", nargs=-1, type=options.PATH, metavar="[CHECKPOINT]...")
@options.output_folder
@options.provenance
def export(
    checkpoint: Path, others: tuple[Path, ...], output: Path, licence: str, training_data: str
) -> None:
    """Turn a checkpoint from fairseq-train into a bundle. Several from one run are averaged."""
    from pronoun_mt.training.export import export_checkpoint

    export_checkpoint(checkpoint, output, licence, training_data, others)
