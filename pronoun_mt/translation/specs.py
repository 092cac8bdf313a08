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
    huggingface,
)
from pronoun_mt.translation.formats import DEFAULT_MODEL
from pronoun_mt.translation.protocol import Settings, TranslatorSpec

# Each returns None for an option that isn't of its kind. The first to accept it wins.
KINDS: list[Callable[[str | Path, Settings], TranslatorSpec | None]] = [
    bundle.parse,
    command.parse,
    fairseq_checkpoint.parse,
    ctranslate.parse,
    huggingface.parse,
]


def parse_translator(option: str | Path | None, settings: Settings) -> TranslatorSpec:
    option = option or DEFAULT_MODEL
    for parse in KINDS:
        if spec := parse(option, settings):
            return spec
    if os.path.isdir(option):
        raise InputError(
            f"{option} is not a model: it has no manifest.json, model.bin or config.json"
        )
    raise InputError(
        f"{option} is neither a folder nor a built-in model ({DEFAULT_MODEL}), "
        "nor a checkpoint or a command that can be run"
    )
