"""Shields in a training pair, so that the model learns to carry them across."""

import re
from collections.abc import Iterator

from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, substitute
from pronoun_mt.text.splitting import Span
from pronoun_mt.translation.shields.matching import locate_quantities
from pronoun_mt.translation.shields.numbers import find_quantities
from pronoun_mt.translation.shields.verbatim import FOREIGN_WORDS, PLACEHOLDERS, hinted

_SLACK = 18  # how much longer than our own English a reference's may be, in characters


def conceal_pair(chinese: Segment, english: str) -> tuple[Segment, str] | None:
    """Only what the English really kept is concealed, so that a placeholder is never lost.

    None for a pair whose English turns yuan into another currency, which mustn't be learnt.
    """
    quantities = [x for x in find_quantities(simplify(chinese.text)) if x.shielded]
    shared = list(_copied_words(chinese.text, english))
    located = locate_quantities(quantities, english) if quantities else []
    for quantity, (kept, span) in zip(quantities, located, strict=True):
        if quantity.currency == "yuan" and not kept:
            return None
        if kept and span and span[1] - span[0] <= len(quantity.english) + _SLACK:
            shared.append(([(quantity.start, quantity.end)], [span], quantity.form))
    if not shared:
        return chinese, english
    sources: list[tuple[int, int, str]] = []
    targets: list[tuple[int, int, str]] = []
    free = list(PLACEHOLDERS)
    for own, theirs, form in sorted(shared, key=lambda x: (x[0][0][0], -x[0][0][1])):
        if free and not _overlaps(own, sources) and not _overlaps(theirs, targets):
            placeholder = free.pop(0)
            sources += ((*span, hinted(placeholder, form)) for span in own)
            targets += ((*span, placeholder) for span in theirs)
    return substitute(chinese, sorted(sources)), substitute(Segment(english), sorted(targets)).text


def _copied_words(chinese: str, english: str) -> Iterator[tuple[list[Span], list[Span], str]]:
    """Each word in another script that both sides have, with its places in each."""
    places: dict[str, list[Span]] = {}
    for match in FOREIGN_WORDS.finditer(chinese):
        places.setdefault(match[0], []).append(match.span())
    for word, own in places.items():
        if word.lower() in english.lower():
            pattern = rf"(?<!\w){re.escape(word)}(?!\w)"
            if theirs := [x.span() for x in re.finditer(pattern, english, re.IGNORECASE)]:
                yield own, theirs, ""


def _overlaps(spans: list[Span], edits: list[tuple[int, int, str]]) -> bool:
    return any(start < last and first < end for start, end in spans for first, last, _ in edits)
