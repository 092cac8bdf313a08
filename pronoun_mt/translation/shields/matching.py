"""Finding a Chinese line's quantities among the numbers of its English."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from pronoun_mt.text.splitting import Span
from pronoun_mt.translation.shields.english_numbers import Mention, read_numbers
from pronoun_mt.translation.shields.quantity import Quantity

_CURRENCY_OF = {
    **dict.fromkeys(["$", "us$", "usd", "dollar", "buck", "us dollar", "u.s. dollar"], "dollars"),
    **dict.fromkeys(["yuan", "rmb", "cny", "renminbi", "kuai"], "yuan"),
    **{"€": "euros", "euro": "euros", "£": "pounds", "pound": "pounds", "yen": "yen"},
}
_NAMES_OF = {
    "yuan": "yuan|rmb|cny|renminbi|kuai|[¥￥]",
    "dollars": r"dollar|buck|usd|grand|cent|\$",
    "euros": "eur|€",
    "pounds": "pound|gbp|quid|sterling|£",
    "yen": "yen|jpy|[¥￥]",
    "roubles": "rou?ble",
}
_UNIT_BEFORE = re.compile(r"(?:US\$|[$€£¥￥]|\b(?:RMB|CNY|USD)) ?$", re.IGNORECASE)
_UNIT_AFTER = {
    "money": r"[ -]?(?:(?:US|U\.S\.|Hong Kong|Taiwan|Australian|Canadian) )?"
    r"(?:yuan|rmb|cny|renminbi|kuai|usd|dollar|buck|euro|pound|yen|won|rou?ble)s?\b",
    "percent": r" ?(?:%|per ?cent\b)",
    "discount": r" ?(?:%|per ?cent\b)(?: off\b| discount\b)?",
    "time": r"(?:[:.]00)?(?: o'clock)?(?: ?[ap]\.m\b\.?| ?[ap]m\b"
    r"| in the (?:morning|afternoon|evening)| at night)?",
}
_UNITS = {form: re.compile(pattern, re.IGNORECASE) for form, pattern in _UNIT_AFTER.items()}
_NEGATIVE = re.compile(r"[-−–] ?[0-9]|minus|negative|below|sub-?zero", re.IGNORECASE)
_MORE_THAN = re.compile(r"\b(?:more than|over) $", re.IGNORECASE)
_PART = re.compile(r"\b(?:chapter|episode|season|volume|page) $", re.IGNORECASE)
_REACH = 12  # characters before a number in which its unit may stand


class Located(NamedTuple):
    kept: bool
    span: Span | None  # where it is or, if it wasn't kept, what seems to stand in its place


def locate_quantities(quantities: Sequence[Quantity], english: str) -> list[Located]:
    """One for each quantity. No English number is counted for two different ones."""
    unused: dict[Decimal | int, deque[Mention]] = defaultdict(deque)
    for mention in read_numbers(english):
        unused[mention.value].append(mention)
    results: dict[int, Located] = {}
    seen: dict[str, Located] = {}
    # Those with the most parts choose first, so that a date keeps its own day.
    for index in sorted(range(len(quantities)), key=lambda i: -len(quantities[i].readings[0])):
        quantity = quantities[index]
        if not quantity.readings[0]:
            is_converted = quantity.currency == "yuan" and not _has_currency("yuan", english)
            results[index] = Located(not is_converted, None)
        elif mentions := _take(quantity, unused, english):
            results[index] = seen[quantity.english] = _judge(quantity, mentions, english)
        else:
            # English needn't repeat a small count, as in 两个人两个人地走.
            repeated = None if quantity.shielded else seen.get(quantity.english)
            results[index] = repeated or Located(False, None)
    lost = [index for index, result in results.items() if result == (False, None)]
    spare = [mention for mentions in unused.values() for mention in mentions if not mention.implied]
    if len(lost) == len(spare) == 1 and len(quantities[lost[0]].readings[0]) == 1:
        results[lost[0]] = Located(False, _with_units(quantities[lost[0]], spare, english))
    return [results[index] for index in range(len(quantities))]


def _take(
    quantity: Quantity, unused: dict[Decimal | int, deque[Mention]], english: str
) -> list[Mention]:
    for reading in quantity.readings:
        if all(len(unused[value]) >= reading.count(value) for value in reading):
            return [unused[value].popleft() for value in reading]
    return []


def _judge(quantity: Quantity, mentions: Sequence[Mention], english: str) -> Located:
    start, end = _with_units(quantity, mentions, english)
    said = english[start:end].lower()
    if quantity.currency:
        named = {currency for word, currency in _CURRENCY_OF.items() if word in said}
        currency = quantity.currency.split()[-1]
        return Located(named <= {currency} and _has_currency(currency, english), (start, end))
    if quantity.english.startswith("-"):
        return Located(bool(_NEGATIVE.search(english)), (start, end))
    if quantity.form == "discount" and mentions[0].value != quantity.readings[0][0]:
        return Located(mentions[0].implied or said.endswith(("%", "cent")), (start, end))
    if quantity.form == "time" and quantity.english.endswith(".m."):
        opposite = "p" if quantity.english.endswith("a.m.") else "a"
        return Located(not re.search(rf"(?<![a-z]){opposite}\.?m\b", said), (start, end))
    return Located(True, (start, end))


def _has_currency(currency: str, english: str) -> bool:
    return bool(re.search(_NAMES_OF.get(currency, currency[:3]), english, re.IGNORECASE))


def _with_units(quantity: Quantity, mentions: Sequence[Mention], english: str) -> Span:
    start, end = min(x.start for x in mentions), max(x.end for x in mentions)
    while quantity.english[0].isalpha() and start and english[start - 1].isalnum():  # A380
        start -= 1
    form = "percent" if quantity.english.endswith("%") else quantity.form
    if form in _UNITS and (unit := _UNITS[form].match(english, end)):
        end = unit.end()
    for applies, pattern in (
        (form == "money", _UNIT_BEFORE),
        (form == "part", _PART),
        (quantity.english.startswith("more than"), _MORE_THAN),
    ):
        if applies and (before := pattern.search(english, max(start - _REACH, 0), start)):
            start = before.start()
    return start, end
