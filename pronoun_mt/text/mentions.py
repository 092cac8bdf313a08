"""The pronouns of an English line, and the Chinese ones that they call for."""

import enum
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pronoun_mt.text.english import NOT_NOUNS, is_subject, neighbours

_TOKEN = re.compile(r"n't|[a-z]+?(?=n't)|'[a-z]{1,2}\b|[a-z]+|\d+|[.,?!;:]|--")


class Role(enum.Enum):
    SUBJECT = enum.auto()
    OBJECT = enum.auto()
    POSSESSIVE = enum.auto()


class Mention(NamedTuple):
    position: int
    pronoun: str  # the Chinese personal pronoun, without 的
    role: Role


_SUBJECTS = {"i": "我", "we": "我们", "he": "他", "she": "她", "they": "他们"}
_OBJECTS = {"me": "我", "us": "我们", "him": "他", "them": "他们", "'em": "他们"}
_POSSESSIVES = {
    "my": "我", "mine": "我", "our": "我们", "ours": "我们", "your": "你", "yours": "你",
    "his": "他", "hers": "她", "its": "它", "their": "他们", "theirs": "他们",
}  # fmt: skip
_EITHER = {"you": "你", "it": "它"}

_PLURAL_YOU = frozenset("guys two both people boys girls ladies kids folks".split())


def tokenise(line: str) -> list[str]:
    line = line.lower().replace("’", "'").replace("let's", "let us")
    return [sys.intern(token) for token in _TOKEN.findall(line)]


def mentions(tokens: Sequence[str]) -> Iterator[Mention]:
    for position, token in enumerate(tokens):
        before, after = neighbours(tokens, position)
        if (token, after) == ("i", "mean") and tokens[position + 2 : position + 3] == [","]:
            yield Mention(position, "我", Role.POSSESSIVE)  # 我的意思是
        elif token in _SUBJECTS:
            yield Mention(position, _SUBJECTS[token], Role.SUBJECT)
        elif token in _OBJECTS:
            role = Role.SUBJECT if (before, token) == ("let", "us") else Role.OBJECT
            yield Mention(position, _OBJECTS[token], role)
        elif token in _POSSESSIVES:
            yield Mention(position, _POSSESSIVES[token], Role.POSSESSIVE)
        elif token == "her":
            yield Mention(position, "她", Role.OBJECT if after in NOT_NOUNS else Role.POSSESSIVE)
        elif token in _EITHER:
            plural = token == "you" and after in _PLURAL_YOU
            role = Role.SUBJECT if is_subject(tokens, position) else Role.OBJECT
            yield Mention(position, "你们" if plural else _EITHER[token], role)
