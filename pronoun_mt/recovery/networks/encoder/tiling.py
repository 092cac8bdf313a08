"""Which utterances share one of the encoder's windows.

Counting from the start of a chunk would make a line's window, and so its result, depend on the
batch size. Here the text decides. Each utterance looks back a short way for the one with the
lowest hash, and those that find the same one make a tile. A window is a tile with its context.
"""

import itertools
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pronoun_mt.text.chunks import Context


class _Reach(NamedTuple):
    """How far to look. Lines can be very short, so both limits are needed."""

    tokens: int
    utterances: int


_TILE = _Reach(192, 20)  # at most. A tile is half as long on average
_BEFORE, _AFTER = _Reach(112, 10), _Reach(40, 3)
# Enough lines to find both ends of a tile, and to fill its window.
CONTEXT = Context(2 * _TILE.utterances + 1, _TILE.utterances + _AFTER.utterances)
# A document this short is one tile. Part of a longer one, with its context, has more lines.
_WHOLE = _Reach(256, CONTEXT.after)


class Tile(NamedTuple):
    window: slice  # of the document's utterances
    scored: range  # of the window's


def cut_tiles(utterances: Sequence[list[int]]) -> Iterator[Tile]:
    """Tiles that cover one document, whose utterances are given as tokens."""
    sizes = [len(tokens) for tokens in utterances]
    if _count(sizes, 0, +1, _WHOLE) == len(sizes):
        yield Tile(slice(0, len(sizes)), range(len(sizes)))
        return
    hashes = [zlib.crc32(str(tokens).encode()) for tokens in utterances]

    def anchor(index: int) -> int:
        reach = _Reach(_TILE.tokens - sizes[index], _TILE.utterances)
        earliest = index - _count(sizes, index - 1, -1, reach)
        # Of equals the last one wins, so that a tile always ends when its anchor is out of reach.
        return min(range(index, earliest - 1, -1), key=hashes.__getitem__)

    for _, group in itertools.groupby(range(len(sizes)), anchor):
        members = list(group)
        first, end = members[0], members[-1] + 1
        before = _count(sizes, first - 1, -1, _BEFORE)
        # The next utterance is read however long it is.
        after = max(_count(sizes, end, +1, _AFTER), end < len(sizes))
        yield Tile(slice(first - before, end + after), range(before, before + len(members)))


def _count(sizes: Sequence[int], start: int, step: int, reach: _Reach) -> int:
    """How many utterances are within reach, going one way from `start`."""
    tokens = 0
    for count, index in enumerate(range(start, start + step * reach.utterances, step)):
        if not 0 <= index < len(sizes):
            return count
        tokens += sizes[index]
        if tokens > reach.tokens:
            return count
    return reach.utterances
