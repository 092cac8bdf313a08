"""A cast list: people and terms, with their genders and their English spellings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import rjieba

from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, has_chinese

HE, SHE = "他", "她"

_NEARBY = 6  # characters on each side that decide whether a match is a name
# Beside these, a name that is also a word, such as 高兴 or 高峰, is that word.
_BEFORE_A_WORD = re.compile(
    r"(?:[很真太挺更最不]|非常|特别|十分|[这那多]么|有点|感到|[一这那几两][个座片场层阵]|[早晚])$"
)
_AFTER_A_WORD = re.compile(r"得很|[极坏死]了|地(?![方址位])|时[期段]|皑皑")


class Entry(NamedTuple):
    name: str  # in simplified script. Each of a person's names has an entry
    gender: str | None  # 他 or 她, and None for a term
    english: str | None
    aliases: tuple[str, ...] = ()  # the other names in its row


class Found(NamedTuple):
    start: int
    end: int
    entry: Entry


@dataclass(frozen=True)
class Cast:
    entries: tuple[Entry, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    @cached_property
    def _names(self) -> re.Pattern[str]:
        return name_pattern(self.by_name)

    def find(self, text: str) -> Iterator[Found]:
        """Where `text`, in either script, uses an entry as a name and not as part of a word."""
        if not self.entries:
            return
        text = simplify(text)
        for match in self._names.finditer(text):
            entry = self.by_name[match[0]]
            if not has_chinese(entry.name) or _stands_as_name(text, *match.span(), entry):
                yield Found(*match.span(), entry)

    def person_called(self, name: str) -> str:
        """One name that all of a person's aliases share."""
        entry = self.by_name.get(name)
        return min([entry.name, *entry.aliases]) if entry else name

    def entries_in(self, segments: Iterable[Segment]) -> list[Entry]:
        """Those that these lines name, or that speak them."""
        texts = (text for line in segments for text in (line.speaker or "", line.text))
        return list(dict.fromkeys(found.entry for text in texts for found in self.find(text)))


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest name, but never starts or ends inside a Latin word."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    outside_a_word = "(?!(?<=[A-Za-z])[A-Za-z])"
    return re.compile(f"{outside_a_word}(?:{choices}){outside_a_word}")


def is_word(text: str) -> bool:
    """Is it in jieba's dictionary?"""
    return len(rjieba.cut(text, False)) == 1


def _stands_as_name(text: str, start: int, end: int, entry: Entry) -> bool:
    before, after = text[max(start - _NEARBY, 0) : start], text[end : end + _NEARBY]
    cuts = {0}
    for word in rjieba.cut(before + entry.name + after, False):
        cuts.add(max(cuts) + len(word))
    first, last = len(before), len(before) + len(entry.name)
    starts_a_word, ends_a_word = first in cuts, last in cuts
    is_cut_inside = any(first < cut < last for cut in cuts)
    if not is_cut_inside and not (starts_a_word and ends_a_word):
        # A longer word holds it, as 高峰期 does 高峰. A long name is itself even so: 黄浦江畔.
        return len(entry.name) > 2
    if not is_word(entry.name):
        # jieba may join an unknown name to a neighbour, as in 叶|凡是, but seldom to both.
        return starts_a_word or ends_a_word or len(entry.name) > 2
    if not starts_a_word:  # 提高|兴趣
        return len(entry.name) > 2
    is_person = entry.gender is not None
    return not (is_person and (_BEFORE_A_WORD.search(before) or _AFTER_A_WORD.match(after)))
