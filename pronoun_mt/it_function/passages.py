"""What an encoder reads for an "it": the words around it, across sentences."""

from collections.abc import Iterator, Sequence

from pronoun_mt.pretrained.passages import Passage

BEFORE, _AFTER = 48, 16
_SHARED = 24  # words from the first "it" of a passage to its last


def passages(
    words: Sequence[str], positions: Sequence[int], ends: Sequence[int]
) -> Iterator[Passage]:
    """For the "it"s at `positions` of running text. `ends` has the end of each one's sentence."""
    first = 0
    for last, position in enumerate(positions):
        following = positions[last + 1] if last + 1 < len(positions) else None
        if following is not None and following < min(ends[last], positions[first] + _SHARED):
            continue
        start = max(positions[first] - BEFORE, 0)
        own = [(place - start,) for place in positions[first : last + 1]]
        yield Passage(words[start : min(position + 1 + _AFTER, ends[last])], own)
        first = last + 1
