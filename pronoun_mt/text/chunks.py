"""Cutting a stream of lines into pieces of work that can each be done alone, in any process."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pronoun_mt.text.script import is_traditional
from pronoun_mt.text.segment import Segment

BEFORE, AFTER = 5, 2  # the utterances of context that a line sees
CHUNK_LINES = 1024
_CHUNK_CHARACTERS = 200_000
_SCRIPT_SAMPLE = 100


class Chunk(NamedTuple):
    before: list[Segment]
    lines: list[Segment]
    after: list[Segment]
    traditional: bool  # a short line often reads the same in both scripts


def chunks(segments: Iterable[Segment], size: int = CHUNK_LINES) -> Iterator[Chunk]:
    remaining = iter(segments)
    ahead = deque(itertools.islice(remaining, _SCRIPT_SAMPLE))
    traditional = is_traditional(segment.text for segment in ahead)
    before: list[Segment] = []
    while ahead:
        lines: list[Segment] = []
        characters = 0
        while ahead and len(lines) < size and characters < _CHUNK_CHARACTERS:
            lines.append(ahead.popleft())
            characters += len(lines[-1].text)
            if len(ahead) < AFTER:
                ahead.extend(itertools.islice(remaining, 1))
        yield Chunk(before, lines, list(itertools.islice(ahead, AFTER)), traditional)
        before = [*before, *lines][-BEFORE:]
