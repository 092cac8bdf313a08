"""Finding the quantities in Chinese text, and reading those that are no date or time."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pronoun_mt.translation.shields.dates import DATE_FORMS, DATE_WORDS
from pronoun_mt.translation.shields.english_numbers import SMALL
from pronoun_mt.translation.shields.money import CURRENCY, currency_of
from pronoun_mt.translation.shields.numerals import (
    ARABIC,
    HAN,
    METAL,
    NUMERAL,
    ONE_TO_99,
    UNITS,
    in_figures,
    ordinal,
    value_of,
    whole_value,
)
from pronoun_mt.translation.shields.quantity import Quantity, Reader, Reading

_HALF_WIDTH = str.maketrans("０１２３４５６７８９％￥．", "0123456789%¥.")
_CIRCLES = re.compile("(?<=[一二三四五六七八九])[○◯]+")  # typed for 〇, as in 二○○八年
_SIGNS = {"¥": "yuan", "$": "dollars", "€": "euros", "£": "pounds"}
_PARTS = {"章": "Chapter", "集": "Episode", "季": "Season", "卷": "Volume", "页": "page"}
_SEVERAL = {
    **{"十": "dozens of", "百": "hundreds of", "千": "thousands of", "万": "tens of thousands of"},
    **{"十万": "hundreds of thousands of", "百万": "millions of", "千万": "tens of millions of"},
    **{"亿": "hundreds of millions of", "十亿": "billions of", "百亿": "tens of billions of"},
    **{"千亿": "hundreds of billions of", "万亿": "trillions of"},
}
_MEASURES = (
    "个位名人口只条本张件次遍岁年天周秒米斤吨克里尺寸辆台部家间座层楼号页章集份杯瓶碗把双套场"
    "种倍度票枚颗根支封首篇架艘栋所箱包袋匹头棵片项笔趟步枪"
)
_MEASURE = re.compile(rf"[{_MEASURES}]|分钟|小时|公[里斤分顷]|英[里尺寸]|星期|世纪|平[方米]")
# Numerals that count nothing.
_IDIOM = re.compile(
    "十分(?!钟|之)|十万火急|十万八千里|三十六计|十八般|十八层地狱|三百六十行|九九八十一|二百五(?![十万元块])"
    "|五十步笑百步|八九不离十|三七二十一|十字|十足|十全十美|一[点时]一[点滴]|[一两]点点|一块儿"
    "|一成不变|八成[是会要也就又没不]|一毛[不钱]|七七八八|三三两两|三天两头|两口子|四周|三番[两五]次|零[件钱食售]"
    f"|[几数][十百千万亿]+(?![十百千万亿]|{CURRENCY})"
    "|大年三十|双十[一二]|[百千万]万|第[一二](?![十百千万章集季卷页])"
    "|两人|(?<=[过这前])两天|(?<=[说聊])两句|七零八[落碎散]|九牛.?一毛|三三五五|三六九等|(?<=们)两成"
)


def find_quantities(text: str) -> list[Quantity]:
    """Those in `text`, which is in simplified script, in order."""
    text = _CIRCLES.sub(lambda x: "〇" * len(x[0]), text.translate(_HALF_WIDTH))
    found, position = [], 0
    while start := _START.search(text, position):
        if idiom := _IDIOM.match(text, start.start()):
            position = idiom.end()
        elif quantity := next(_quantities_at(text, start.start()), None):
            found.append(quantity)
            position = quantity.end
        else:
            position = start.end()
    return found


def _quantities_at(text: str, start: int) -> Iterator[Quantity]:
    for pattern, read in _FORMS:
        if (match := pattern.match(text, start)) and (quantity := read(match)):
            yield quantity


def _discount(match: re.Match[str]) -> Quantity | None:
    digits = "".join(str(value_of(x)) for x in match["rate"] if x not in ".点十")
    paid = Decimal(f"0.{digits}") * 100
    english = f"{in_figures(100 - paid)}% off"
    readings: tuple[Reading, ...] = ((100 - paid,), (paid,), *[(30,)] * (paid == 50))  # half
    return Quantity(*match.span(), english, readings, "discount") if paid else None


def _percent(match: re.Match[str]) -> Quantity | None:
    value = Decimal(100) if match["number"] == "百" else value_of(match["number"])
    if value is None:
        return None
    return Quantity(*match.span(), f"{in_figures(value)}%", ((value,),), "percent")


def _fraction(match: re.Match[str]) -> Quantity | None:
    above, below = whole_value(match["above"]), whole_value(match["below"])
    # English has too many ways to say one for any to be demanded.
    english = f"{above}/{below}"
    if 0 < above < below < 5:
        english = f"{SMALL[above]} {('half', 'third', 'quarter')[below - 2]}{'s' * (above > 1)}"
    return Quantity(*match.span(), english, ((),), "percent")


def _tenths(match: re.Match[str]) -> Quantity:
    """三成 is 30%, and 五毛 is half a yuan."""
    tenths = whole_value(match["tenths"])
    value = Decimal(10 * tenths + whole_value(match["rest"]))
    if match["unit"] == "成":
        return Quantity(*match.span(), f"{value}%", ((value,), (tenths,)), "percent")
    readings = ((value / 100,), (value,), (tenths,))
    return Quantity(*match.span(), f"{value / 100} yuan", readings, "money")


def _height(match: re.Match[str]) -> Quantity:
    value = Decimal(
        f"{whole_value(match['metres'])}.{''.join(str(whole_value(x)) for x in match['rest'])}"
    )
    return Quantity(*match.span(), f"{value} meters", ((value,), (100 * value,)), "measure")


def _taels(match: re.Match[str]) -> Quantity | None:
    value = value_of(match["number"] + (match["scale"] or ""))
    if not value:
        return None
    english = f"{'more than ' * bool(match['more'])}{in_figures(value)} tael{'s' * (value != 1)}"
    return Quantity(*match.span(), english, ((value,),), "measure")


def _and_a_half(match: re.Match[str]) -> Quantity:
    whole = whole_value(match["number"])
    value = whole + Decimal("0.5")
    return Quantity(*match.span(), str(value), ((value,), (whole,), (30,)))  # an hour and a half


def _score(match: re.Match[str]) -> Quantity:
    first, second = whole_value(match["first"]), whole_value(match["second"])
    return Quantity(*match.span(), f"{first}-{second}", ((first, second),))


def _rough(match: re.Match[str]) -> Quantity | None:
    """两三千 and 几百块 have no one value to verify, but their currency must still be kept."""
    (currency, stop), scale = currency_of(match), match["scale"]
    if match["low"]:
        low, high = (value_of(match[end] + scale) for end in ("low", "high"))
        if not low or not high or whole_value(match["high"]) != whole_value(match["low"]) + 1:
            return None
        english = f"{in_figures(low)} or {in_figures(high)}"
    elif currency and scale in _SEVERAL:
        english = _SEVERAL[scale]
    else:
        return None
    form = "money" if currency else "number"
    return Quantity(match.start(), stop, f"{english} {currency}".strip(), ((),), form, currency)


def _ordinal(match: re.Match[str]) -> Quantity | None:
    number, part = whole_value(match["number"]), match.groupdict().get("part")
    if not number:
        return None
    if part:
        return Quantity(*match.span(), f"{_PARTS[part]} {number}", ((number,),), "part")
    is_shielded = number > 10 or match["number"].isascii()
    return Quantity(*match.span(), ordinal(number), ((number,),), "ordinal", shielded=is_shielded)


def as_code(match: re.Match[str]) -> Quantity:
    """Such as a telephone number, a version or a score, which is copied."""
    parts = re.findall(ARABIC, match[0])
    values = tuple(value for part in parts if (value := value_of(part)) is not None)
    return Quantity(*match.span(), match[0], (values,))


def _range(match: re.Match[str]) -> Quantity | None:
    """In 3到5万, the scale belongs to both ends."""
    low, high = (value_of(match[end] + match["scale"]) for end in ("low", "high"))
    if not low or not high or low >= high:
        return None
    currency, stop = currency_of(match)
    english = f"{in_figures(low)} to {in_figures(high)} {currency}".strip()
    readings = ((low, high), *(((low / 10**n), high) for n in (3, 6, 9)))
    form = "money" if currency else "number"
    return Quantity(match.start(), stop, english, readings, form, currency)


def _amount(match: re.Match[str]) -> Quantity | None:
    numeral, text = match["number"] + (match["scale"] or ""), match.string
    value = value_of(numeral)
    if value is None:
        return as_code(match) if numeral.isascii() else None
    if match[0] == "一块":  # "together", or "a piece of"
        return None
    currency, end = currency_of(match, is_small=value < 100)
    if currency and match["tenths"]:
        value += (
            Decimal(whole_value(match["tenths"])) / 10 + Decimal(whole_value(match["cents"])) / 100
        )
    is_spelt = not numeral[0].isascii()
    if is_spelt and not (currency or match["percent"] or match["minus"] or match["more"]):
        if text.startswith("几", end) or text[match.start() - 1 : match.start()] in [*"几数"]:
            return None
        if value <= 10 and value % 1 == 0 and len(numeral) < 3:
            is_count = value > 1 and _MEASURE.match(text, end)
            if not is_count:
                return None
            return Quantity(match.start(), end, SMALL[int(value)], ((value,),), shielded=False)
    if is_spelt and not numeral.strip("零〇一二三四五六七八九") and len(numeral) > 2:
        figures = "".join(str(value_of(digit)) for digit in numeral)  # it may begin with 0
    elif numeral.isascii() and not (currency and numeral.isdigit()):
        figures = numeral
    else:
        figures = in_figures(value)
    sign = match["sign"] or ""
    english = f"{'more than ' * bool(match['more'])}{'-' * bool(match['minus'])}{sign}{figures}"
    if match["degrees"]:
        return Quantity(*match.span(), english + match["degrees"], ((value,),), "measure")
    if match["percent"]:
        return Quantity(match.start(), end, f"{english}%", ((value,),), "percent")
    if currency and not sign:
        english += f" {currency.removesuffix('s') if value == 1 else currency}"
    currency = currency or _SIGNS.get(sign, "")
    form = "money" if currency else "number"
    reading = () if match["more"] == "几" else (value,)  # 十几 may be a dozen
    return Quantity(match.start(), end, english, (reading,), form, currency)


_AMOUNT = (
    rf"(?P<minus>(?<=[{HAN}])-(?=[0-9])|零下)?(?:(?P<sign>[¥$€£]) ?|人民币(?=.{{1,16}}元))?"
    rf"(?P<number>{NUMERAL})(?: ?(?P<more>[多余]|(?<=十)几)(?P<scale>[万亿]+)?)?"
    rf"(?: ?(?P<percent>%)| ?(?P<degrees>℃|°[CF]?)| ?{CURRENCY}"
    r"(?:(?<=[块元])(?P<tenths>[1-9一二两三四五六七八九])"
    rf"(?:[毛角](?:(?P<cents>[1-9一二三四五六七八九])分?)?钱?|(?![{HAN}0-9.])))?)?"
)
_FORMS: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(pattern), read)
    for pattern, read in [
        *DATE_FORMS,
        (
            rf"(?P<rate>[1-9](?:\.?[0-9])?|[{UNITS}](?:点?[{UNITS}])?) ?折(?![叠磨腾断])",
            _discount,
        ),
        (
            rf"(?P<tenths>[1-9{UNITS}两])(?P<unit>[成毛])(?P<rest>[{UNITS}])?"
            rf"(?:钱|(?![{HAN}])|(?=[的了以左多吧吗]))",
            _tenths,
        ),
        (rf"(?P<metres>[12一两])米(?P<rest>[0-9零{UNITS}]{{1,2}})(?![0-9十百千个])", _height),
        (
            rf"(?P<number>{NUMERAL})(?:(?P<more>[多余])(?P<scale>[万亿]+)?)?两"
            rf"(?:(?={METAL})|(?<=[十百千万多余]两)(?![百千万亿个])|(?<=[0-9]两)(?![{HAN}]))",
            _taels,
        ),
        (rf"(?P<number>{ONE_TO_99})个半", _and_a_half),
        (rf"(?P<first>[0-9]+|[{UNITS}零])比(?P<second>[0-9]+|[{UNITS}零])(?![0-9.十百])", _score),
        (
            rf"(?:(?P<low>[{UNITS}两])(?P<high>[{UNITS}两])|[几数])"
            rf"(?P<scale>万亿|[十百千]?[万亿]|[十百千])(?![{UNITS}十百千万亿]){CURRENCY}?",
            _rough,
        ),
        (rf"百分之(?P<number>{NUMERAL}|百)", _percent),
        (rf"(?P<below>{NUMERAL})分之(?P<above>{NUMERAL})", _fraction),
        (rf"第 ?(?P<number>{NUMERAL})(?: ?(?P<part>[{''.join(_PARTS)}])(?!度))?", _ordinal),
        (rf"(?P<number>{NUMERAL})(?= ?(?:楼|世纪|周年))", _ordinal),
        (
            rf"(?P<low>{ARABIC}) ?[-~～到至] ?(?P<high>{ARABIC}) ?(?P<scale>[千万亿]+){CURRENCY}?",
            _range,
        ),
        (r"[0-9]+(?:\.[0-9]+){2,}", as_code),
        (r"[0-9]+(?:\.[0-9]+)?(?:[-/:][0-9]+(?:\.[0-9]+)?)+%?", as_code),
        (_AMOUNT, _amount),
    ]
]
# Where a quantity or an idiom may begin. A numeral that is neither is passed over whole.
_START = re.compile(
    rf"{DATE_WORDS}|大年|人民币|百分之|零下|[周双几数第¥$€£-]|[0-9]+"
    r"|(?!一[^0-9零〇一二两三四五六七八九十百千万亿点月折块元美欧英米毛成比分个两])[零〇一二两三四五六七八九十百千万亿]+"
)
