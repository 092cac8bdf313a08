"""From what the user gave `--model` to a spec."""

from collections.abc import Callable
from pathlib import Path

from pronoun_mt.recovery.formats import DEFAULT_MODEL
from pronoun_mt.recovery.networks.encoder.spec import parse_encoder_bundle
from pronoun_mt.recovery.networks.word_spec import parse_word_bundle
from pronoun_mt.recovery.protocol import RecoverySpec

# Each returns None for an option that isn't of its kind. The first to accept it wins.
KINDS: list[Callable[[str | Path], RecoverySpec | None]] = [parse_encoder_bundle]


def parse_recoverer(option: str | Path | None) -> RecoverySpec:
    """An option that no other kind accepts must be a bundle of a network that reads words."""
    option = option or DEFAULT_MODEL
    specs = (parse(option) for parse in KINDS)
    return next(filter(None, specs), None) or parse_word_bundle(option)
