"""From what the user gave `--translator` to a spec."""

import os
from collections.abc import Callable
from pathlib import Path

from pronoun_mt.errors import InputError
from pronoun_mt.translation.backends import (
    bundle,
    command,
    ctranslate,
    fairseq_checkpoint,
    hub,
    huggingface,
)
from pronoun_mt.translation.backends.endpoint import spec as endpoint
from pronoun_mt.translation.formats import DEFAULT_MODEL
from pronoun_mt.translation.protocol import Settings, TranslatorSpec

# Each returns None for an option that isn't of its kind. The first to accept it wins.
KINDS: list[Callable[[str | Path, Settings], TranslatorSpec | None]] = [
    endpoint.parse,
    bundle.parse,
    command.parse,
    fairseq_checkpoint.parse,
    ctranslate.parse,
    huggingface.parse,
    hub.parse,
]


def parse_translator(option: str | Path | None, settings: Settings) -> TranslatorSpec:
    option = option or DEFAULT_MODEL
    if (settings.model or settings.instructions) and not endpoint.is_address(option):
        raise InputError("only an endpoint takes a model's name or instructions")
    for parse in KINDS:
        if spec := parse(option, settings):
            return spec
    if os.path.isdir(option):
        raise InputError(
            f"{option} is not a model: it has no manifest.json, model.bin or config.json"
        )
    raise InputError(
        f"{option} is neither a folder nor a built-in model ({DEFAULT_MODEL}), "
        "nor an endpoint, a hub model's name, a checkpoint or a command that can be run"
    )
