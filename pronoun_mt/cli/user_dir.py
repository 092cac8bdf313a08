"""`pronoun-mt user-dir`"""

import click

from pronoun_mt.training.fairseq_train import USER_DIR


@click.command("user-dir")
def user_dir() -> None:
    """Print the path for `fairseq-train --user-dir`."""
    click.echo(USER_DIR)
