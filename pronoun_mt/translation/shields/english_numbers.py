"""The numbers in English text, in figures or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from pronoun_mt.translation.shields.numerals import ARABIC

MONTHS = (
    "January February March April May June July August September October November December"
).split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
).split()
_WORDS = {
    **{word: n for n, word in enumerate(SMALL)},
    **{word: n for n, word in enumerate(_ORDINALS, 1)},
    **{
        word[:-1] + ending: 10 * n
        for n, word in enumerate(_TENS, 2)
        for ending in ("y", "ieth", "ies")
    },
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
# Words that stand for a number without being one.
_IMPLIED = {
    **{"once": 1, "single": 1, "twice": 2, "both": 2, "double": 2, "couple": 2, "pair": 2},
    **{"triple": 3, "thrice": 3, "trio": 3, "decade": 10, "fortnight": 14, "quarter": 15},
    **{"half": 30, "century": 100, "noon": 12, "midday": 12, "midnight": 12},
}
_MONTH_NUMBERS = {
    form: n for n, name in enumerate(MONTHS, 1) for form in (name, name[:3], name[:4])
}
_WEEKDAY_NUMBERS = {
    form: -n for n, name in enumerate(WEEKDAYS, 1) for form in (name, name + "s", name[:3])
}
_TOKEN = re.compile(rf"(?P<figures>{ARABIC})(?P<ending>[A-Za-z]*)|[A-Za-z]+")
_JOINS = re.compile(r"[ -]|,? and |, ")
_AND_A_HALF = re.compile(rf" and a half(?: ({'|'.join(_SCALES)}))?", re.IGNORECASE)
_LONGEST = 24


class Mention(NamedTuple):
    start: int
    end: int
    value: Decimal
    implied: bool = False  # by a word such as "both", or by a part of a longer number


def read_numbers(english: str) -> list[Mention]:
    """Every number in `english`, in order. A month counts as its number, and Monday as -1."""
    mentions: list[Mention] = []
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(english):
        word = token[0].lower()
        if token["figures"] or word in _WORDS or word in _SCALES:
            if run and not _continues(run[-1], token):
                mentions += _read_run(run)
                run = []
            run.append(token)
        elif word in _IMPLIED:
            mentions.append(Mention(*token.span(), Decimal(_IMPLIED[word]), implied=True))
        elif day := _WEEKDAY_NUMBERS.get(token[0].capitalize() if len(word) > 3 else token[0]):
            mentions.append(Mention(*token.span(), Decimal(day)))
        elif token[0] in _MONTH_NUMBERS and not english.startswith("May I", token.start()):
            mentions.append(Mention(*token.span(), Decimal(_MONTH_NUMBERS[token[0]])))
    return sorted([*mentions, *_read_run(run)], key=lambda mention: mention.start)


def _continues(last: re.Match[str], token: re.Match[str]) -> bool:
    gap = token.string[last.end() : token.start()]
    before, word = last[0].lower(), token[0].lower()
    if token["figures"] or last["ending"] or not _JOINS.fullmatch(gap):
        return False
    if before in _SCALES:
        return True
    is_units = _WORDS.get(before, 0) >= 20 and 0 < _WORDS.get(word, 0) < 10
    return len(gap) == 1 and (word in _SCALES or is_units)


def _read_run(run: list[re.Match[str]]) -> Iterator[Mention]:
    """The number that neighbouring tokens make, such as "two hundred and five"."""
    if not run or len(run) > _LONGEST or len(run[0][0]) > _LONGEST:
        return
    total = group = Decimal(0)
    for token in run:
        word = token[0].lower()
        if token["figures"]:
            group = Decimal(token["figures"].replace(",", ""))
        elif word in _WORDS:
            group += _WORDS[word]
        elif _SCALES[word] < 1000:
            group = (group or Decimal(1)) * _SCALES[word]
        else:
            total, group = total + (group or Decimal(1)) * _SCALES[word], Decimal(0)
    start, end, value = run[0].start(), run[-1].end(), total + group
    if run[0].string[max(start - 7, 0) : start].lower() == "half a ":
        start, value = start - 7, value / 2
    yield Mention(start, end, value)
    if run[0].string.startswith("decade", end + 1):
        yield Mention(start, end, 10 * value, implied=True)
    if half := _AND_A_HALF.match(run[0].string, end):
        scale = _SCALES.get((half[1] or "").lower(), 1)
        yield Mention(start, half.end(), (value + Decimal("0.5")) * scale, implied=True)
    if short := _SHORT_SCALES.get((run[0]["ending"] or "").lower()):
        yield Mention(start, end, value * short, implied=True)  # 5m may be metres or millions
