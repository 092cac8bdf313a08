"""Cutting a Chinese line into sentences, and a long sentence into pieces that a model can take."""

import itertools
import re
from collections.abc import Iterator

Span = tuple[int, int]

_CLOSERS = "”’」』）)】》"
# An ASCII full stop ends a sentence only after a Chinese character: not in 3.5 or example.org.
_SENTENCE_END = re.compile(
    rf"(?:[。！？!]|\?(?![A-Za-z0-9_]+=)|(?<=[\u3400-\u9fff])\.(?!\.))[。！？!?.{_CLOSERS}]*\s*"
)
_CLAUSE_END = re.compile(rf"(?:[，；：;…]|[,:](?![\d/])|\s(?![A-Za-z0-9]))[，；：;…\s{_CLOSERS}]*")
_ANY_GAP = re.compile(r"\W+")


def sentence_spans(text: str) -> list[Span]:
    """Spans that cover `text`, one per sentence."""
    return _cut(text, (0, len(text)), _SENTENCE_END)


def bounded_spans(text: str, span: Span, limit: int) -> Iterator[Span]:
    """Cover `span` with spans of at most `limit` characters, cut at the most natural places."""
    return _bounded(text, span, limit, (_SENTENCE_END, _CLAUSE_END, _ANY_GAP))


def _bounded(
    text: str, span: Span, limit: int, gaps: tuple[re.Pattern[str], ...]
) -> Iterator[Span]:
    start, end = span
    if end - start <= limit:
        yield span
    elif not gaps:
        count = -(-(end - start) // limit)
        cuts = [start + (end - start) * index // count for index in range(count + 1)]
        yield from itertools.pairwise(cuts)
    else:
        for part_start, part_end in _cut(text, span, gaps[0]):
            if part_end - start > limit and part_start > start:
                yield from _bounded(text, (start, part_start), limit, gaps[1:])
                start = part_start
        yield from _bounded(text, (start, end), limit, gaps[1:])


def _cut(text: str, span: Span, gap: re.Pattern[str]) -> list[Span]:
    start, end = span
    cuts = [start, *(m.end() for m in gap.finditer(text, start, end) if m.end() < end), end]
    return list(itertools.pairwise(cuts))
