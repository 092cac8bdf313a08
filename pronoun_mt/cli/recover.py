"""`pronoun-mt recover`"""

from typing import Any

import click

from pronoun_mt.cli import files, options


@click.command()
@files.inputs_and_output
@options.output_format(
    "Pronouns filled in, marked as <我>, or listed with offsets and probabilities.",
    "tagged",
    "jsonl",
)
@files.running_options
def recover(model: str | None, threshold: float | None, device: str, **arguments: Any) -> None:
    """Fill in the pronouns that Chinese text drops.

    FILE is subtitles, a chat, a table, a book, or text with one utterance a line and a blank or
    [doc] line between conversations. Several files, or a folder of them, go to -o FOLDER/.
    Without FILE, read standard input.
    """
    from pronoun_mt.recovery.specs import parse_recoverer
    from pronoun_mt.running.engine import Models

    files.run(Models(parse_recoverer(model), threshold=threshold, device=device), **arguments)
