"""The options that choose a translator, for each command that translates."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from pronoun_mt.cli import options
from pronoun_mt.translation.backends.endpoint.spec import is_address
from pronoun_mt.translation.backends.endpoint.usage import reported_usage
from pronoun_mt.translation.formats import DEFAULT_MODEL
from pronoun_mt.translation.protocol import (
    CONCURRENCY,
    KEY_VARIABLE,
    TIMEOUT,
    Settings,
    TranslatorSpec,
)

_ENDPOINT = "--translator http://HOST:PORT/v1"
_DRAFT = (
    "The built-in translator gives only a rough draft. "
    f"For a stronger one, add {_ENDPOINT} --translator-model NAME"
)

translator_options = options.together(
    click.option(
        "--translator",
        metavar="MODEL",
        help=f"An OpenAI-compatible endpoint's address (its key is ${KEY_VARIABLE}), a hub "
        "model's ORG/NAME, a bundle, a CTranslate2 or Hugging Face folder, a fairseq checkpoint, "
        "or a command.",
    ),
    click.option("--translator-model", metavar="NAME", help="The model to ask an endpoint for."),
    click.option("--instructions", metavar="TEXT", help="Your words on style, for an endpoint."),
    click.option(
        "--translator-concurrency",
        type=click.IntRange(1, 256),
        default=CONCURRENCY,
        show_default=True,
        metavar="N",
        help="How many requests an endpoint gets at once.",
    ),
    click.option(
        "--translator-timeout",
        type=click.FloatRange(0, min_open=True),
        default=TIMEOUT,
        show_default=True,
        metavar="SECONDS",
        help="How long a command may write nothing, or an endpoint may take to answer.",
    ),
)


@contextmanager
def chosen_translator(arguments: dict[str, Any]) -> Iterator[TranslatorSpec]:
    """Take the values of `translator_options` out of `arguments`, and yield their spec.

    After the block, it reports an endpoint's tokens, or says that the built-in gives a draft.
    """
    from pronoun_mt.translation.specs import parse_translator

    translator, instructions = arguments.pop("translator"), arguments.pop("instructions")
    model, concurrency, timeout = (
        arguments.pop(f"translator_{name}") for name in ("model", "concurrency", "timeout")
    )
    if not is_address(translator) and (model or instructions):
        raise click.UsageError(
            f"--translator-model and --instructions need an endpoint: {_ENDPOINT}"
        )
    if is_address(translator) and not model:
        raise click.UsageError("an endpoint needs the name of its model: give --translator-model")
    if is_address(translator) and "jobs" in arguments:
        # One process can keep an endpoint busy. Several share the limit.
        arguments["jobs"] = min(arguments["jobs"] or 1, concurrency)
        concurrency //= arguments["jobs"]
    with reported_usage() if is_address(translator) else nullcontext() as ledger:
        yield parse_translator(
            translator, Settings(timeout, model, instructions, concurrency, ledger)
        )
    if translator in (None, DEFAULT_MODEL) and sys.stderr.isatty():
        click.echo(_DRAFT, err=True)
