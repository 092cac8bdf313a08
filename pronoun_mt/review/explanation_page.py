"""Explanations as one HTML page, which needs no script and loads nothing."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jinja2

from pronoun_mt.recovery.explanation import Explanation
from pronoun_mt.recovery.protocol import Attended
from pronoun_mt.text.segment import Segment, ends_document


class _Piece(NamedTuple):
    text: str
    weight: float | None = None  # None for what lies outside the words
    is_pronoun: bool = False


def render_page(
    title: str, lines: Sequence[Segment], explanations: Sequence[Explanation], skipped: int = 0
) -> str:
    """`skipped` is how many utterances stand before `lines`."""
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "pages"), autoescape=True)
    pages.filters["percent"] = "{:.0%}".format
    # Utterances are numbered from 1, without the blank lines between documents.
    counts = itertools.accumulate(int(not ends_document(line.text)) for line in lines)
    numbers = [skipped + count for count in counts]
    return pages.get_template("explanation.html").render(
        title=title, lines=lines, numbers=numbers, explanations=explanations, pieces=_pieces
    )


def _pieces(text: str, row: Attended, explanation: Explanation) -> Iterator[_Piece]:
    """The row's text, cut at its words, with the pronoun in its place if this is its row."""
    position, end = row.span
    slot = explanation.slot.offset if row.line == explanation.line else None
    last = row.words[-1][1] if row.words else end
    for start, stop, weight in [*row.words, (last, end, None)]:
        yield _Piece(text[position:start])
        if start == slot:
            yield _Piece(explanation.pronoun or "?", is_pronoun=True)
        yield _Piece(text[start:stop], weight)
        position = stop
