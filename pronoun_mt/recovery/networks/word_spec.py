"""The spec of a bundle whose network reads words. It imports no torch until it is loaded."""

from dataclasses import dataclass
from pathlib import Path

from pronoun_mt.bundles.folders import digest_of, find_model
from pronoun_mt.recovery.protocol import RecoveryBackend
from pronoun_mt.text.chunks import Context

# The utterances that these networks see around their own. Stored weights depend on both numbers.
BEFORE, AFTER = 5, 2


@dataclass(frozen=True)
class WordBundle:
    location: str | Path
    context = Context(BEFORE, AFTER)

    def load(self, device: str) -> RecoveryBackend:
        from pronoun_mt.recovery.networks.word_backend import WordBackend

        return WordBackend(self.location, device)

    def fingerprint(self) -> str:
        return digest_of(self.location)


def parse_word_bundle(option: str | Path) -> WordBundle:
    return WordBundle(find_model(option))
