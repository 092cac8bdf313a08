"""Cutting a request into the batches that a language model answers reliably."""

from collections.abc import Iterator

from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.chunks import Context
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.protocol import Request

# With its context and its answer, a batch fits the 4,096 tokens that local servers often allow.
_LINES, _CHARACTERS, _CONTEXT_CHARACTERS = 16, 600, 300


def batches(request: Request, context: Context) -> Iterator[Request]:
    start = characters = 0
    for index, line in enumerate(request.segments):
        characters += len(line.text)
        if index > start and (index - start == _LINES or characters > _CHARACTERS):
            yield part(request, start, index, context)
            start, characters = index, len(line.text)
    yield part(request, start, len(request.segments), context)


def part(request: Request, start: int, end: int, context: Context) -> Request:
    """Some of the request's lines, with the others as their context."""
    lines = request.segments
    before = [*request.before, *lines[max(start - context.before, 0) : start]]
    after = [*lines[end : end + context.after], *request.after]
    before, after = _nearest(before[::-1], context.before)[::-1], _nearest(after, context.after)
    own = lines[start:end]
    return Request(own, before, after, Cast(tuple(request.glossary)).entries_in([*before, *own]))


def _nearest(lines: list[Segment], count: int) -> list[Segment]:
    characters = 0
    for index, line in enumerate(lines[:count]):
        if characters > _CONTEXT_CHARACTERS or len(line.text) > _CHARACTERS:
            return lines[:index]
        characters += len(line.text)
    return lines[:count]
