"""Choosing among a bundle's candidate translations by what they keep, and not by score alone."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.obedience import count_ignored
from pronoun_mt.translation.shields.verbatim import PLACEHOLDERS

# What each fault takes from a candidate's score, which is its mean log probability.
_SHIELD, _GIVEN_PRONOUN, _NEGATION = 10.0, 2.0, 0.3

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
        + _GIVEN_PRONOUN * count_ignored(source, english)
        + _NEGATION * bool(denies and not _ENGLISH_NEGATION.search(english))
    )
