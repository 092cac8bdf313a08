"""`pronoun-mt export`"""

from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@click.argument("checkpoint", type=options.PATH)
@options.output_folder
@options.provenance
def export(checkpoint: Path, output: Path, licence: str, training_data: str) -> None:
    """Turn a checkpoint from fairseq-train into a bundle."""
    from pronoun_mt.training.export import export_checkpoint

    export_checkpoint(checkpoint, output, licence, training_data)
