"""The pronouns of an English line, and the Chinese ones that they call for."""

import enum
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"n't|[a-z]+?(?=n't)|'[a-z]{1,2}\b|[a-z]+|\d+|[.,?!;:]|--")
PUNCTUATION = frozenset([*".,?!;:", "--"])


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

AUXILIARIES = frozenset(
    "'s 're 'm 'll 'd 've am is are was were do does did have has had can ca could will wo "
    "would shall should may might must".split()
)
_CONJUNCTIONS = frozenset(
    "and but or so if when because 'cause cause that what how why where who whatever while "
    "until unless since before after once then now maybe as than whether though although".split()
)
_BEFORE_CLAUSE = _CONJUNCTIONS | frozenset(
    "n't think thought know knew guess hope wish mean said say sure believe bet "
    "like well oh".split()
)
# After "her", these show that it is an object and not a possessive.
_NOT_NOUNS = (
    PUNCTUATION
    | AUXILIARIES
    | _CONJUNCTIONS
    | frozenset(
        "a an the this these those to in on at up out off down for from with about of by into "
        "over away back again too here there i you he she it we they my your his her our their "
        "some any all something anything everything nothing go be get come alone yet anymore "
        "today tonight tomorrow yesterday very not no around through like right".split()
    )
)
_PLURAL_YOU = frozenset("guys two both people boys girls ladies kids folks".split())


def tokenise(line: str) -> list[str]:
    line = line.lower().replace("’", "'").replace("let's", "let us")
    return [sys.intern(token) for token in _TOKEN.findall(line)]


def mentions(tokens: Sequence[str]) -> Iterator[Mention]:
    for position, token in enumerate(tokens):
        before = tokens[position - 1] if position else "."
        after = tokens[position + 1] if position + 1 < len(tokens) else "."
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
            yield Mention(position, "她", Role.OBJECT if after in _NOT_NOUNS else Role.POSSESSIVE)
        elif token in _EITHER:
            plural = token == "you" and after in _PLURAL_YOU
            role = Role.SUBJECT if _is_subject(tokens, position, before, after) else Role.OBJECT
            yield Mention(position, "你们" if plural else _EITHER[token], role)


def _is_subject(tokens: Sequence[str], position: int, before: str, after: str) -> bool:
    if before in PUNCTUATION or after in AUXILIARIES:
        return True
    if before in AUXILIARIES or before == "n't":
        # "Do you…?" and "is it?" are inverted; "do it" and "had it" are not.
        if tokens[position] == "it" and before in ("do", "did", "have", "had", "'s"):
            return before == "did" and position == 1 and after not in PUNCTUATION
        return True
    return before in _BEFORE_CLAUSE and after not in PUNCTUATION
