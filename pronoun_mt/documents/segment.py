"""A line of text, and the dropped pronouns recorded against it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pronoun_mt.documents.pronouns import ABSTRACT

DOCUMENT_MARKER = "[doc]"
_HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def ends_document(text: str) -> bool:
    return text.strip().lower() in ("", DOCUMENT_MARKER)


@dataclass(frozen=True, slots=True)
class Pronoun:
    """A pronoun that belongs before the code point at `offset`."""

    offset: int
    pronoun: str
    probability: float | None = None


@dataclass(frozen=True, slots=True)
class Segment:
    """One line. `text` is never altered: pronouns point into it, in order of offset."""

    text: str
    pronouns: tuple[Pronoun, ...] = ()
    speaker: str | None = None

    @property
    def recovered(self) -> str:
        """The text with its pronouns filled in."""
        return self.filled(lambda pronoun: pronoun.pronoun)

    def filled(self, spell: Callable[[Pronoun], str], *, abstract: bool = False) -> str:
        """The text with `spell(pronoun)` inserted for each pronoun."""
        parts, position = [], 0
        for pronoun in self.pronouns:
            if abstract or pronoun.pronoun not in ABSTRACT:
                parts += [self.text[position : pronoun.offset], spell(pronoun)]
                position = pronoun.offset
        return "".join(parts) + self.text[position:]
