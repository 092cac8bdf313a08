"""Numbers, names and terms that a translation changed or lost, as findings."""

import itertools
import re
from collections.abc import Iterator
from decimal import Decimal

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.english import EnglishLine
from pronoun_mt.checking.findings import Finding
from pronoun_mt.checking.lexicon import ordinary_words
from pronoun_mt.text.splitting import Span
from pronoun_mt.translation.shields.english_numbers import read_numbers
from pronoun_mt.translation.verification import Loss, verify

# How likely each kind of loss is to be a fault. `eval/check_losses.py` measures these.
PROBABILITIES = {
    "scale changed": 0.95,
    "figure changed": 0.7,
    "figure missing": 0.45,
    "numeral changed": 0.3,
    "numeral missing": 0.25,
    "count changed": 0.6,
    "count missing": 0.25,
    "unit changed": 0.4,
    "name respelt": 0.95,
    "name replaced": 0.45,
    "name missing": 0.25,
}
_UNREPORTED = "count missing"  # it alone would double the false alarms
_SMALL = 10  # a count up to this is often part of an idiom
_PLAIN_NUMBER = re.compile(r"[\d,.]+(?: (?:thousand|million|billion))?(?:%| [a-z]+)?")
_UNIT = re.compile(r"[\d,.]+|\b(?:thousand|million|billion)\b|\s")


def graded_losses(chinese: str, english: EnglishLine, cast: Cast) -> Iterator[tuple[str, Loss]]:
    """Each with its key in `PROBABILITIES`. Those that good translations have are left out."""
    for loss in verify(chinese, english.text, cast):
        if loss.kind == "number":
            yield _number_grade(loss, english.text), loss
        elif loss.kind in ("name", "term") and not loss.is_guess:
            yield from _graded_name(loss, english, cast)


def _number_grade(loss: Loss, english: str) -> str:
    values = _values(loss.expected)
    if loss.span and _values(english[slice(*loss.span)]) == values:
        return "unit changed"
    if loss.span and _is_misread(english[slice(*loss.span)], loss.expected):
        return "scale changed"
    is_small = max(values, default=0) <= _SMALL
    written = "figure" if re.search(r"\d", loss.chinese) else "count" if is_small else "numeral"
    return f"{written} {'changed' if loss.span else 'missing'}"


def _values(english: str) -> list[Decimal]:
    return [number.value for number in read_numbers(english) if not number.implied]


def _graded_name(loss: Loss, english: EnglishLine, cast: Cast) -> Iterator[tuple[str, Loss]]:
    """English often has a pronoun for a name, or only a part of it."""
    parts = loss.expected.split() if loss.kind == "name" else []
    if loss.span:
        if english.text[slice(*loss.span)] not in parts:
            yield "name respelt", loss
        return
    if any(english.spelt(position) in parts for position in range(len(english.tokens))):
        return
    strangers = _unknown_names(english, cast)
    if strangers:
        yield "name replaced", loss._replace(span=strangers[0] if len(strangers) == 1 else None)
    elif loss.kind == "term" or not english.mentions:
        yield "name missing", loss


def _unknown_names(english: EnglishLine, cast: Cast) -> list[Span]:
    """The runs of capitalised words that the cast doesn't have."""
    known = {word for entry in cast.entries for word in re.findall(r"\w+", entry.english or "")}

    def is_unknown(position: int) -> bool:
        word = english.spelt(position)
        is_rare = word.istitle() and english.tokens[position] not in ordinary_words()
        return word not in known and (is_rare or english.is_name(position))

    runs = itertools.groupby(range(len(english.tokens)), is_unknown)
    found = [list(positions) for is_name, positions in runs if is_name]
    return [(english.spans[run[0]][0], english.spans[run[-1]][1]) for run in found]


def lost_findings(chinese: str, english: EnglishLine, cast: Cast) -> Iterator[Finding]:
    for grade, loss in graded_losses(chinese, english, cast):
        if grade == _UNREPORTED:
            continue
        start, end = loss.span or (0, 0)
        old, is_number = english.text[start:end], loss.kind == "number"
        if is_number:
            reason = f"the Chinese has {loss.chinese}"
        else:
            reason = f"the cast spells {loss.chinese} as {loss.expected}"
        yield Finding(
            "number" if is_number else "name",
            start,
            old,
            loss.expected,
            PROBABILITIES[grade],
            reason,
            is_sure=grade == "scale changed"
            or (grade == "name respelt" and _is_misspelt(old, loss.expected)),
            source=max(chinese.find(loss.chinese), 0),
        )


def _is_misread(old: str, new: str) -> bool:
    """The same digits and unit, at another scale: 35万 as 35,000. Others may be conversions."""
    if not (_PLAIN_NUMBER.fullmatch(old) and _PLAIN_NUMBER.fullmatch(new)):
        return False
    digits = [re.sub(r"\D", "", number).strip("0") for number in (old, new)]
    has_scale = min(_values(old), default=0) >= 1_000 and min(_values(new), default=0) >= 10_000
    return has_scale and digits[0] == digits[1] and _UNIT.sub("", old) == _UNIT.sub("", new)


def _is_misspelt(old: str, new: str) -> bool:
    """The same letters in another order or spacing, or all but one. Others may be someone else."""
    one, other = (sorted(re.sub(r"\W", "", name.lower())) for name in (old, new))
    shorter, longer = sorted((one, other), key=len)
    lacks_one = any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
    return one == other or (lacks_one and len(shorter) > 6)
