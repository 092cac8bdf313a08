"""Choosing among a bundle's candidate translations by what they keep, and not by score alone."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Pronoun, Segment
from pronoun_mt.translation.shields.verbatim import PLACEHOLDERS

# What each fault takes from a candidate's score, which is its mean log probability.
_SHIELD, _GIVEN_PRONOUN, _NEGATION = 10.0, 2.0, 0.3

_YOU, _THEY = ("you", "you", "your|yours"), ("they", "them", "their|theirs")
_FORMS = {  # subject, object, possessive
    **{"我": ("i", "me", "my|mine"), "他": ("he", "him", "his"), "她": ("she", "her", "her|hers")},
    **{"它": ("it", "it", "its"), "我们": ("we|let's", "us|let's", "our|ours")},
    **dict.fromkeys(("你", "您", "你们"), _YOU),
    **dict.fromkeys(("他们", "她们", "它们"), _THEY),
}
_WRITTEN = re.compile("[我你他她它]们?|您")
# These hold 不, 没 or 别 and deny nothing, or only ask.
_NOT_NEGATION = re.compile(
    r"(.)[不没]\1|不[错过久少然管论仅但禁由得断停止如妨免愧料幸安好同用客]|[要差对了]不[多起得]?|不是.*[吗嘛]"
    r"|没[错事关问准]|[特分区告性级类个识辨派离道]别|别[人的处墅扭]|[不没]有?[?？]|[恨巴怪舍忍]不[得住]"
)
_NEGATION_WORD = re.compile("[不没别]")
_ENGLISH_NEGATION = re.compile(
    r"n't\b|\b(?:no|not|never|nothing|nobody|none|nor|neither|nowhere|cannot|without|hardly|barely"
    r"|scarcely|stop\w*|fail\w*|refus\w+|lack\w*|miss\w*|un(?!der|til|cle|i)\w+|im(?:p[oa]|m)\w+|dis\w+"
    r"|\w+less|only|little|few|wrong|out of|until)\b",
    re.IGNORECASE,
)
_DOLLARS = re.compile(r"\$|\b(?:dollar|buck)s?\b")
_ANY_NUMERAL = re.compile(rf"[0-9](?![{PLACEHOLDERS}])|[零一二两三四五六七八九十百千万亿半双]")


class Choice(NamedTuple):
    score: float
    english: str
    is_faulty: bool


def choose(source: Segment, candidates: Iterable[str], scores: Iterable[float]) -> Choice:
    """`candidates` come likeliest first, so the first with no fault ends the search."""
    best = Choice(float("-inf"), "", False)
    for english, score in zip(candidates, scores, strict=True):
        penalty = _penalty(source, english)
        best = max(best, Choice(score - penalty, english, penalty > 0))
        if not penalty:
            break
    return best


def _penalty(source: Segment, english: str) -> float:
    text = source.text
    faults = sum(
        not min(text.count(mark), 1) <= english.count(mark) <= text.count(mark)
        for mark in PLACEHOLDERS
    )
    invents_number = re.search("[0-9]", english) and not _ANY_NUMERAL.search(text)
    touches_shield = re.search(f"[0-9][{PLACEHOLDERS}]|[{PLACEHOLDERS}][-.,:]?[0-9]", english)
    invents_currency = _DOLLARS.search(english) and not re.search("美[元金]|[$刀]", text)
    denies = _NEGATION_WORD.search(text) and _NEGATION_WORD.search(_NOT_NEGATION.sub("", text))
    return (
        _SHIELD * (faults + bool(invents_number or touches_shield or invents_currency))
        + _GIVEN_PRONOUN * _ignored_pronouns(source, english)
        + _NEGATION * bool(denies and not _ENGLISH_NEGATION.search(english))
    )


def _ignored_pronouns(source: Segment, english: str) -> int:
    """How many of those that a reviewer or the cast chose are missing."""
    given = [p for p in source.pronouns if p.origin != "model" and _person(p) in _FORMS]
    if not given:
        return 0
    english = english.lower()

    def count(forms: str) -> int:
        return len(re.findall(rf"\b(?:{forms})\b", english))

    written = Counter(_FORMS[x] for x in _WRITTEN.findall(simplify(source.text)))
    missing = 0
    for forms, wanted in Counter(_FORMS[_person(p)] for p in given).items():
        own = Counter(_wanted_forms(p) for p in given if _FORMS[_person(p)] == forms)
        in_wrong_form = sum(max(n - count(form), 0) for form, n in own.items())
        # The pronouns that the Chinese writes have first claim on the English ones.
        missing += max(in_wrong_form, min(wanted + written[forms] - count("|".join(forms)), wanted))
    return missing


def _person(pronoun: Pronoun) -> str:
    return simplify(pronoun.pronoun).removesuffix("的")


def _wanted_forms(pronoun: Pronoun) -> str:
    subject, object_, possessive = _FORMS[_person(pronoun)]
    if pronoun.pronoun.endswith("的"):
        return possessive
    return f"{subject}|{object_}"
