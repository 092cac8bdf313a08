"""`pronoun-mt translate`"""

import sys
from contextlib import nullcontext
from typing import Any

import click

from pronoun_mt.cli import files
from pronoun_mt.translation.backends.endpoint.spec import is_address
from pronoun_mt.translation.backends.endpoint.usage import reported_usage
from pronoun_mt.translation.formats import DEFAULT_MODEL
from pronoun_mt.translation.protocol import CONCURRENCY, KEY_VARIABLE, TIMEOUT, Settings

_DRAFT = (
    "The built-in translator gives only a rough draft. For a stronger one, add "
    "--translator http://HOST:PORT/v1 --translator-model NAME"
)


@click.command()
@files.inputs_and_output
@click.option("--no-recover", is_flag=True, help="Translate the text as it is.")
@click.option("--reviewed", is_flag=True, help="Use exactly the pronouns that FILE has tagged.")
@click.option("--bilingual", is_flag=True, help="Keep the Chinese beside the English.")
@click.option(
    "--translator",
    metavar="MODEL",
    help=f"An OpenAI-compatible endpoint's address (its key is ${KEY_VARIABLE}), a hub model's "
    "ORG/NAME, a bundle, a CTranslate2 or Hugging Face folder, a fairseq checkpoint, or a command.",
)
@click.option("--translator-model", metavar="NAME", help="The model to ask an endpoint for.")
@click.option("--instructions", metavar="TEXT", help="Your own words on style, for an endpoint.")
@click.option(
    "--translator-concurrency",
    "concurrency",
    type=click.IntRange(1, 256),
    default=CONCURRENCY,
    show_default=True,
    metavar="N",
    help="How many requests an endpoint gets at once.",
)
@click.option(
    "--translator-timeout",
    "timeout",
    type=click.FloatRange(0, min_open=True),
    default=TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="How long a command may write nothing, or an endpoint may take to answer.",
)
@files.running_options
def translate(
    no_recover: bool,
    translator: str | None,
    translator_model: str | None,
    instructions: str | None,
    concurrency: int,
    timeout: float,
    model: str | None,
    threshold: float | None,
    device: str,
    **arguments: Any,
) -> None:
    """Recover dropped pronouns, then translate Chinese to English.

    FILE is subtitles, a chat, a table, a folder of shards, or text with one utterance a line and
    a blank or [doc] line between conversations. Without FILE, read standard input.
    """
    if no_recover and arguments["reviewed"]:
        raise click.UsageError("--reviewed uses the file's pronouns, and --no-recover uses none")
    recovers = not no_recover and not arguments["reviewed"]
    if not recovers and (model or threshold):
        raise click.UsageError("--model and --threshold set up recovery, which this run skips")
    if is_address(translator):
        if not translator_model:
            raise click.UsageError("an endpoint needs the name of its model: --translator-model")
        # One process can keep an endpoint busy. Several share the limit.
        arguments["jobs"] = min(arguments["jobs"] or 1, concurrency)
        concurrency //= arguments["jobs"]
    elif translator_model or instructions:
        raise click.UsageError(
            "--translator-model and --instructions need an endpoint: --translator http://HOST:PORT/v1"
        )
    from pronoun_mt.recovery.specs import parse_recoverer
    from pronoun_mt.running.engine import Models
    from pronoun_mt.translation.specs import parse_translator

    with reported_usage() if is_address(translator) else nullcontext() as ledger:
        settings = Settings(timeout, translator_model, instructions, concurrency, ledger)
        models = Models(
            recoverer=parse_recoverer(model) if recovers else None,
            translator=parse_translator(translator, settings),
            threshold=threshold,
            device=device,
        )
        files.run(models, **arguments)
    if translator in (None, DEFAULT_MODEL) and sys.stderr.isatty():
        click.echo(_DRAFT, err=True)
