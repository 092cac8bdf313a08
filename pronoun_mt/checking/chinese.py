"""The words of a Chinese line, its written pronouns, and the people whom it speaks of."""

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from pronoun_mt.cast import people
from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.persons import CHINESE, Person
from pronoun_mt.recovery.corrections import corrections_of, original_offsets
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.segmentation import segment

_QUOTED = re.compile(r"[“「『\"].*?(?:[”」』\"]|$)|^[^“「『\"]*[”」』]")
_PLURAL = re.compile("[我咱你他她]俩|我二人")  # which are cut into several words


class Written(NamedTuple):
    position: int  # among the words
    person: Person
    word: str  # as the line spells it
    offset: int  # in the line without its tags
    is_tag: bool  # a reviewer gave it
    is_quoted: bool


class ChineseLine:
    """A reviewer's pronouns count as written. Those of a model are left out."""

    def __init__(self, line: Segment, cast: Cast) -> None:
        self._spelt = Segment(line.text, tuple(corrections_of(line))).recovered
        self.text = simplify(self._spelt)
        self.words, self._starts = segment(self.text)
        self._originals = original_offsets(line)
        self.offsets = [self._originals[start] for start in self._starts]  # in `line.text`
        self.people = people.people_in(self.text, cast)
        self.written = list(self._written())

    def slot_at(self, offset: int) -> int:
        """How many words stand before this offset of the line."""
        return min(bisect.bisect_left(self.offsets, offset), len(self.words))

    def _written(self) -> Iterator[Written]:
        quoted = [match.span() for match in _QUOTED.finditer(self.text)]
        for position, word in enumerate(self.words):
            if word not in CHINESE:
                continue
            start = self._starts[position]
            if longer := _PLURAL.match(self.text, start):
                word = longer[0]
            offset = self._originals[start]
            yield Written(
                position,
                CHINESE[word],
                self._spelt[start : start + len(word)],
                offset,
                is_tag=self._originals[start + 1] == offset,
                is_quoted=any(first <= start < last for first, last in quoted),
            )
