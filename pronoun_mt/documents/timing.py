"""Grouping the cues of two subtitle files by when they show."""

import bisect
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pronoun_mt.documents.sides import Part, Side
from pronoun_mt.errors import InputError

logger = logging.getLogger(__name__)

Times = tuple[float, float]
Group = tuple[list[int], list[int]]

_LEAST_OVERLAP = 0.3  # of a cue's time
_LOOKED_BACK = 12  # cues that began earlier, and may still be showing
_MOST_CUES = 8  # in one group, on either side


def with_english_by_time(
    side: Side, parts: Sequence[Part], language: str, english: Side, english_parts: Sequence[Part]
) -> list[tuple[list[Part], list[Part]]]:
    """Groups of `parts`, each with the English that shows at the same time."""
    times = ([part.spoken.times or (0, 0) for part in own] for own in (parts, english_parts))
    groups = [
        ([parts[i] for i in ours], [english_parts[j] for j in theirs])
        for ours, theirs in group_by_time(*times)
    ]
    alone = [ours[0] for ours, theirs in groups if not theirs]
    if 2 * len(alone) > len(groups):
        raise InputError(
            f"the times of {side.name} and {english.name} don't match: {len(alone):,} of "
            f"{len(groups):,} {language} cues have no English at the same time"
        )
    if alone:
        place = side.place_of(alone[0])
        logger.warning(
            "%d cue(s) have no English at their time; the first is %s", len(alone), place
        )
    return groups


def group_by_time(ours: Sequence[Times], theirs: Sequence[Times]) -> list[Group]:
    """Indices into both. Each of `ours` is in one group, and groups are in its order."""
    one, other = _by_times(ours), _by_times(theirs)
    links = [*_best_overlaps(list(one), list(other))]
    links += ((share, a, b) for share, b, a in _best_overlaps(list(other), list(one)))
    left: dict[Times, tuple[list[Times], list[Times]]] = {times: ([times], []) for times in one}
    right: dict[Times, tuple[list[Times], list[Times]]] = {times: ([], [times]) for times in other}
    for _, a, b in sorted(links, reverse=True):
        group, joining = left[a], right[b]
        sizes = (len(x) + len(y) for x, y in zip(group, joining, strict=True))
        if group is not joining and max(sizes) <= _MOST_CUES:
            for members, added, index in zip(group, joining, (left, right), strict=True):
                members += added
                index.update(dict.fromkeys(added, group))

    groups: list[Group] = []
    for first, second in {id(group): group for group in left.values()}.values():
        own = sorted(index for times in first for index in one[times])
        translations = [index for times in sorted(second) for index in other[times]]
        # Two speakers who share a cue do so in both languages.
        if len(first) == 1 and len(own) == len(translations):
            groups += (([i], [j]) for i, j in zip(own, translations, strict=True))
        else:
            groups.append((own, translations))
    return sorted(groups)


def _by_times(cues: Sequence[Times]) -> dict[Times, list[int]]:
    found = defaultdict(list)
    for index, times in enumerate(cues):
        found[times].append(index)
    return found


def _best_overlaps(ours: list[Times], theirs: list[Times]) -> Iterator[tuple[float, Times, Times]]:
    """Each cue with the one that it is likest, if they show together for enough of its time."""
    theirs, exact, taken = sorted(theirs), set(theirs), set(ours)
    for cue in ours:
        if cue in exact:
            yield 1.0, cue, cue
            continue
        begins, ends = cue
        first = bisect.bisect_left(theirs, (begins, begins))
        # A cue that has its exact twin is no translation of a sign that shows beside it.
        near = theirs[max(first - _LOOKED_BACK, 0) : first + _LOOKED_BACK]
        shared = [
            (overlap / (max(ends, other[1]) - min(begins, other[0])), other)
            for other in near
            for overlap in [min(ends, other[1]) - max(begins, other[0])]
            if overlap > _LEAST_OVERLAP * min(ends - begins, 3 * (other[1] - other[0])) >= 0
            and other not in taken
        ]
        if shared:
            likeness, other = max(shared)
            yield likeness, cue, other
