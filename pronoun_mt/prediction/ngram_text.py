"""A task line as an n-gram model sees it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pronoun_mt.prediction.task_data import target_words
from pronoun_mt.prediction.task_files import PLACEHOLDER, Sentence

_CUT = "<cut>"


class Stretch(NamedTuple):
    """Slots close enough to share an n-gram. `between` has the words before, among and after."""

    slots: range
    between: list[list[str]]

    def filled(self, fillers: Sequence[Sequence[str]]) -> list[str]:
        words = list(self.between[0])
        for slot, after in zip(self.slots, self.between[1:], strict=True):
            words += [*fillers[slot], *after]
        return words


def stretches(sentence: Sentence, style: str, order: int) -> Iterator[Stretch]:
    """Words that share no n-gram with a slot can't change its score, and are left out."""
    words, reach = target_words(sentence, style), order - 1
    positions = [slot.target for slot in sentence.slots]
    first = 0
    for last, position in enumerate(positions):
        if last + 1 < len(positions) and positions[last + 1] - position <= reach:
            continue
        start, end = max(positions[first] - reach, 0), position + 1 + reach
        edges = [start - 1, *positions[first : last + 1], end]
        between = [words[edges[i] + 1 : edges[i + 1]] for i in range(len(edges) - 1)]
        if start > 0:
            between[0].insert(0, _CUT)
        if end < len(words):
            between[-1].append(_CUT)
        yield Stretch(range(first, last + 1), between)
        first = last + 1


def source_pronouns(sentence: Sentence, it_labels: Mapping[int, str]) -> list[str]:
    """For each slot, its English pronoun as written, or `it-event` and so on where labelled."""
    return [
        f"it-{it_labels[slot.source]}" if slot.source in it_labels else sentence.source[slot.source]
        for slot in sentence.slots
    ]


def source_aware_filler(pronoun: str, label: str) -> tuple[str, ...]:
    return pronoun, PLACEHOLDER + label


def target_only_filler(removed: str) -> tuple[str, ...]:
    return () if removed == "NONE" else (removed.lower().replace("’", "'"),)
