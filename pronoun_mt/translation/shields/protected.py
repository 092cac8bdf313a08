"""The parts of a Chinese line whose English is known beforehand."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pronoun_mt.cast.cast import Cast
from pronoun_mt.cast.names import find_names, pinyin_of
from pronoun_mt.text.links import LINK
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.shields.numbers import as_code, find_quantities
from pronoun_mt.translation.shields.placeholders import PLACEHOLDER
from pronoun_mt.translation.shields.quantity import Quantity
from pronoun_mt.translation.shields.verbatim import FOREIGN_WORDS

Kind = Literal["link", "formatting", "placeholder", "name", "term", "word", "number"]

_LINK = re.compile(LINK)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_TAKEN = "\ufffc"


class Protected(NamedTuple):
    kind: Kind
    start: int
    end: int
    english: str
    quantity: Quantity | None = None  # a number's, or that of the digits in a word such as A380
    is_guess: bool = False  # a name whose spelling no cast gave


def find_protected(text: str, cast: Cast) -> list[Protected]:
    """In order, and never overlapping."""
    found: list[Protected] = []
    rest = text
    # Each finder sees only what those before it left.
    for find in (_links, _placeholders, lambda x: _from_cast(x, cast), _words, _numbers, _names):
        if own := list(find(rest)):
            found += own
            rest = _without(rest, own)
    return sorted(found, key=lambda item: item.start)


def _without(text: str, items: list[Protected]) -> str:
    characters = list(text)
    for item in items:
        characters[item.start : item.end] = _TAKEN * (item.end - item.start)
    return "".join(characters)


def _links(text: str) -> Iterator[Protected]:
    return (Protected("link", *match.span(), match[0]) for match in _LINK.finditer(text))


def _placeholders(text: str) -> Iterator[Protected]:
    for match in PLACEHOLDER.finditer(text):
        if _TAKEN not in match[0]:
            kind: Kind = "formatting" if match["formatting"] else "placeholder"
            yield Protected(kind, *match.span(), match[0])


def _from_cast(text: str, cast: Cast) -> Iterator[Protected]:
    for start, end, entry in cast.find(text):
        english = entry.english or (
            pinyin_of(entry.name) if has_chinese(entry.name) else entry.name
        )
        kind: Kind = "name" if entry.gender else "term"
        yield Protected(kind, start, end, english, is_guess=not entry.english)


def _words(text: str) -> Iterator[Protected]:
    for match in FOREIGN_WORDS.finditer(text.translate(_FULL_WIDTH)):
        code = as_code(match)
        yield Protected("word", *match.span(), match[0], code if code.readings[0] else None)


def _numbers(text: str) -> Iterator[Protected]:
    for quantity in find_quantities(simplify(text)):
        yield Protected("number", quantity.start, quantity.end, quantity.english, quantity)


def _names(text: str) -> Iterator[Protected]:
    for start, end, _ in find_names(text):
        yield Protected("name", start, end, pinyin_of(text[start:end]), is_guess=True)
