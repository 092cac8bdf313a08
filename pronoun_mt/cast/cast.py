"""A cast list: people, with their genders and their English spellings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment

HE, SHE = "他", "她"


class Entry(NamedTuple):
    name: str  # in simplified script. Each of a person's names has an entry
    gender: str | None  # 他 or 她
    english: str | None


@dataclass(frozen=True)
class Cast:
    entries: tuple[Entry, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    @cached_property
    def names(self) -> re.Pattern[str]:
        return name_pattern(self.by_name)

    def entries_in(self, segments: Iterable[Segment]) -> list[Entry]:
        """Those that these lines name, or that speak them."""
        if not self.entries:
            return []
        text = simplify("\n".join(f"{line.speaker or ''}\n{line.text}" for line in segments))
        return [self.by_name[name] for name in dict.fromkeys(self.names.findall(text))]


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest name, but never starts or ends inside a Latin word."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    outside_a_word = "(?!(?<=[A-Za-z])[A-Za-z])"
    return re.compile(f"{outside_a_word}(?:{choices}){outside_a_word}")
