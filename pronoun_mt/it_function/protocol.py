"""What the two kinds of "it" classifier have in common."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

ENCODER_SETTINGS = "it_encoder"  # in the settings of a bundle that has one
EARLIER_SENTENCES = 6

Tokens = Sequence[str]
Labels = dict[int, tuple[str, float]]  # each "it"'s label and its probability, by position


class InContext(NamedTuple):
    before: Sequence[Tokens]  # the sentences before it, in its document
    words: Tokens


class ItModel(Protocol):
    def tokenise(self, text: str) -> list[tuple[int, str]]:
        """Each token, with its offset."""

    def label_sentences(self, sentences: Sequence[InContext]) -> Iterator[Labels]: ...

    def save(self, folder: Path) -> Mapping[str, Any]:
        """Write its files into a bundle of any kind, and give what its settings must hold."""
