"""`pronoun-mt translate`"""

from typing import Any

import click

from pronoun_mt.cli import files
from pronoun_mt.cli.translators import chosen_translator, translator_options


@click.command()
@files.inputs_and_output
@click.option("--no-recover", is_flag=True, help="Translate the text as it is.")
@click.option("--reviewed", is_flag=True, help="Use exactly the pronouns that FILE has tagged.")
@click.option("--bilingual", is_flag=True, help="Keep the Chinese beside the English.")
@files.english_first
@translator_options
@files.running_options
def translate(
    no_recover: bool, model: str | None, threshold: float | None, device: str, **arguments: Any
) -> None:
    """Recover dropped pronouns, then translate Chinese to English.

    FILE is subtitles, a chat, a table, a book, or text with one utterance a line and a blank or
    [doc] line between conversations. Several files, or a folder of them, go to -o FOLDER/.
    Without FILE, read standard input.
    """
    if no_recover and arguments["reviewed"]:
        raise click.UsageError("--reviewed uses the file's pronouns, and --no-recover uses none")
    recovers = not no_recover and not arguments["reviewed"]
    if not recovers and (model or threshold):
        raise click.UsageError("--model and --threshold set up recovery, which this run skips")
    from pronoun_mt.recovery.specs import parse_recoverer
    from pronoun_mt.running.engine import Models

    with chosen_translator(arguments) as translator:
        models = Models(
            recoverer=parse_recoverer(model) if recovers else None,
            translator=translator,
            threshold=threshold,
            device=device,
        )
        files.run(models, **arguments)
