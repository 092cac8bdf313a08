"""The value of a Chinese numeral, and how English writes a value."""

import re
from decimal import Decimal

_DIGITS = "零〇一二两三四五六七八九"
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
HAN = "\u4e00-\u9fff"
UNITS = "一二三四五六七八九"
ONE_TO_99 = "[0-9]{1,2}|[二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零"
ARABIC = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?"
# 1万2 and 1万2000 are one number, but 4000万20岁 is two.
_TAIL = r"(?:(?:[0-9]|[0-9]{3,4}|零[0-9]{1,3})(?![0-9.年月岁至到]))?"
_SCALED = rf"{ARABIC}(?: ?[百千万亿]+(?:零?{ARABIC}[百千万]+)*{_TAIL})?"
# 两 is also a weight: 五十两 is 50 of those, and not 52.
METAL = "[白纹碎雪]?银|[黄赤]?金"
_TWO = rf"(?<![十百千万])两(?!{METAL})|两(?=[百千万亿个])"
_LATER = rf"(?:[{_DIGITS.replace('两', '')}十百千万亿]|{_TWO})"
_SPELT = rf"[{_DIGITS}十]{_LATER}*(?:点[{_DIGITS}]+(?![十刻分{_DIGITS}])[万亿]*)?"
NUMERAL = rf"(?:{_SCALED}|{_SPELT})"

_TERM = re.compile(rf"零?({ARABIC}) ?([百千万亿]*)")
# 三四十 and 十七八 are guesses, and 一五一十 is an idiom. None has one value.
_ROUGH = re.compile(r"[一二两三四五六七八九]{2}|[十百千]{2}|万[万十百千]")
_SHORTENED = re.compile("亿([一二两三四五六七八九])千?$")
_LONGEST = 24  # characters; anything longer is a code, and is copied


def value_of(numeral: str) -> Decimal | None:
    """None for what only looks like a number."""
    if len(numeral) > _LONGEST:
        return None
    if numeral[0].isascii():
        return _arabic_value(numeral)
    if len(numeral) > 2 and not numeral.strip(_DIGITS) and "两" not in numeral:  # as years are read
        return Decimal("".join(str(_spelt_value(digit)) for digit in numeral))
    if _ROUGH.search(numeral.partition("点")[0]):
        return None
    if "点" in numeral and (plain := numeral.rstrip("万亿")) != numeral:
        value = _spelt_value(plain)
        return value and value * _scale(numeral[len(plain) :])
    return _spelt_value(numeral)


def whole_value(numeral: str | None) -> int:
    return int(value_of(numeral) or 0) if numeral else 0


def _arabic_value(numeral: str) -> Decimal:
    total, last_scale = Decimal(0), 1
    for digits, scales in _TERM.findall(numeral):
        value = Decimal(digits.replace(",", ""))
        if not scales and len(digits) == 1 and last_scale > 1 and "零" not in numeral:
            value *= last_scale // 10  # 1万2 is 12,000
        last_scale = _scale(scales)
        total += value * last_scale
    return total


def _spelt_value(numeral: str) -> Decimal | None:
    import cn2an  # type: ignore[import-untyped]

    # In speech, what follows 亿 loses its own scale: 三亿五 and 三亿五千 are both 350 million.
    numeral = _SHORTENED.sub(r"亿\1千万", numeral)
    try:
        return Decimal(str(cn2an.cn2an(numeral.replace("〇", "零"), "normal")))
    except (ValueError, KeyError, IndexError):
        return None


def _scale(scales: str) -> int:
    product = 1
    for scale in scales:
        product *= _SCALES[scale]
    return product


def in_figures(value: Decimal) -> str:
    """Such as 17, 35,000 or 2.5 million. Nothing is rounded."""
    for word, size in (("trillion", 10**12), ("billion", 10**9), ("million", 10**6)):
        if value >= size and value % (size // 1000) == 0:
            return f"{(value / size).normalize():,f} {word}"
    return f"{value.normalize():,f}"


def ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
