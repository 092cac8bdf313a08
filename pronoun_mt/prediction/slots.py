"""An aligned sentence pair → a line of a task file, with a slot for each "it" and "they"."""

from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.prediction.classes import OTHER, class_of
from pronoun_mt.prediction.task_files import PLACEHOLDER, Sentence, TaskLine
from pronoun_mt.text.english import is_subject

SOURCE_PRONOUNS = ("it", "they")
# English words with a claim of their own on a French pronoun.
RIVALS = frozenset(
    "it they he she we you i one this that these those there what him her them".split()
)
_SEARCH_RADIUS = 2
_AFTER_CE = (
    "n'",
    "ne",
    "sont",
    "soi",
    "ser",
    "fu",
    "qu",
    "dont",
    "doi",
    "dev",
    "peu",
    "pou",
    "sem",
)


class _Found(NamedTuple):
    source: int
    target: int
    inserted: bool  # the pronoun has no French word, and its slot goes before `target`


def task_line(
    english: list[str], french: list[str], alignment: Alignment, subjects_only: bool = False
) -> TaskLine:
    source = [word.lower() for word in english]
    found: list[_Found] = []
    for index, word in enumerate(source):
        if word in SOURCE_PRONOUNS:
            taken = {slot.target for slot in found if not slot.inserted}
            slot = _find(index, source, french, alignment, taken)
            is_class = not slot.inserted and class_of(french[slot.target]) not in (None, OTHER)
            if not subjects_only or is_class or word == "they" or is_subject(source, index):
                found.append(slot)

    target, removed, links = [], [], []
    for position, word in enumerate([*french, ""]):
        for slot in found:
            if slot.inserted and slot.target == position:
                target.append(f"{PLACEHOLDER}{slot.source}")
                removed.append("NONE")
        owner = next((s.source for s in found if s.target == position and not s.inserted), None)
        linked = alignment.possible.get(position) if owner is None else owner
        if linked is not None:
            links.append((linked, len(target)))
        if owner is not None:
            target.append(f"{PLACEHOLDER}{owner}")
            removed.append(word)
        elif word:
            target.append(word.replace(PLACEHOLDER, PLACEHOLDER.lower()))
    written = " ".join(f"{i}-{j}" for i, j in sorted(links))
    classes = tuple(class_of(word) or OTHER for word in removed)
    return TaskLine(Sentence(english, target, written), classes, tuple(removed))


def _find(
    index: int, source: Sequence[str], french: Sequence[str], alignment: Alignment, taken: set[int]
) -> _Found:
    """A linked pronoun, or a free one nearby, or the shortest linked word, or an empty slot."""
    linked = [j for j, i in alignment.possible.items() if i == index and j not in taken]
    expected = _expected_position(index, alignment, len(french))
    nearby = [
        j
        for j in range(
            max(expected - _SEARCH_RADIUS, 0), min(expected + _SEARCH_RADIUS, len(french))
        )
        if j not in taken and (j not in alignment.sure or source[alignment.sure[j]] not in RIVALS)
    ]
    for candidates in (linked, nearby):
        if pronouns := [j for j in candidates if _is_pronoun(french, j)]:
            return _Found(index, min(pronouns, key=lambda j: abs(j - expected + 0.5)), False)
    if words := [j for j in linked if french[j][0].isalpha()]:
        return _Found(index, min(words, key=lambda j: len(french[j])), False)
    return _Found(index, expected, True)


def _is_pronoun(french: Sequence[str], index: int) -> bool:
    if french[index].lower() == "ce":  # and not the determiner, as in "ce rapport"
        return index + 1 < len(french) and french[index + 1].lower().startswith(_AFTER_CE)
    return class_of(french[index]) not in (None, OTHER)


def _expected_position(index: int, alignment: Alignment, length: int) -> int:
    """Before the French for the next linked word, which is usually the pronoun's verb."""
    if index == 0:
        return 0
    targets = {i: j for j, i in sorted(alignment.sure.items(), reverse=True)}
    for distance in range(1, 4):
        if index + distance in targets:
            return targets[index + distance]
        if index - distance in targets:
            return targets[index - distance] + 1
    return min(index, length)
