"""Cutting a stream of lines into pieces of work that can each be done alone, in any process."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pronoun_mt.text.script import is_traditional
from pronoun_mt.text.segment import Segment, ends_document

CHUNK_LINES = 1024
_CHUNK_CHARACTERS = 200_000
_SCRIPT_SAMPLE = 100  # lines


class Context(NamedTuple):
    """How many lines a stage wants to see on each side of those that it works on."""

    before: int = 0
    after: int = 0

    def widened(self, other: "Context") -> "Context":
        return Context(max(self.before, other.before), max(self.after, other.after))


class Chunk(NamedTuple):
    """`lines` are the work, and the rest is context. A blank or `[doc]` line ends a document."""

    before: Sequence[Segment]
    lines: Sequence[Segment]
    after: Sequence[Segment]
    traditional: bool = False  # the whole text's script, which one short line may not show

    def documents(self) -> Iterator[tuple[int, "Chunk"]]:
        """Each document's part of the chunk, with where its first line stands in `lines`."""
        everything = enumerate([*self.before, *self.lines, *self.after], -len(self.before))
        for is_boundary, run in itertools.groupby(everything, lambda x: ends_document(x[1].text)):
            places, document = zip(*run, strict=True)
            start = max(-places[0], 0)
            end = max(len(self.lines) - places[0], 0)
            if not is_boundary and document[start:end]:
                parts = document[:start], document[start:end], document[end:]
                yield places[start], Chunk(*parts, self.traditional)


def cut_chunks(
    segments: Iterable[Segment],
    context: Context,
    size: int = CHUNK_LINES,
    before: Sequence[Segment] = (),
    after: Iterable[Segment] = (),
) -> Iterator[Chunk]:
    """Chunks of up to `size` lines. `before` and `after` surround the text, as context only."""
    remaining = iter(segments)
    ahead = deque(itertools.islice(remaining, max(_SCRIPT_SAMPLE, context.after + 1)))
    sample = itertools.islice(itertools.chain(before, ahead), _SCRIPT_SAMPLE)
    traditional = is_traditional(segment.text for segment in sample)
    behind = deque(before, maxlen=context.before)
    while ahead:
        lines: list[Segment] = []
        characters = 0
        while ahead and len(lines) < size and characters < _CHUNK_CHARACTERS:
            lines.append(ahead.popleft())
            characters += len(lines[-1].text)
            if len(ahead) <= context.after:
                ahead.extend(itertools.islice(remaining, 1))
        following = list(itertools.islice(ahead, context.after))
        if len(following) < context.after:
            after = list(after)
            following = [*following, *after][: context.after]
        yield Chunk(list(behind), lines, following, traditional)
        behind.extend(lines)
