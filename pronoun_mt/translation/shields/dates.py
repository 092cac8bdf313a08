"""Reading dates and times of day."""

import re

from pronoun_mt.translation.shields.english_numbers import MONTHS, WEEKDAYS
from pronoun_mt.translation.shields.numerals import HAN, ONE_TO_99, UNITS, ordinal, whole_value
from pronoun_mt.translation.shields.quantity import Quantity, Reader, Reading

_PERIODS = {
    **dict.fromkeys(["凌晨", "清晨", "早上", "早晨", "上午"], "a.m."),
    **dict.fromkeys(["中午", "下午", "傍晚", "晚上", "晚间"], "p.m."),
}
_LUNAR_MONTHS = {"正": 1, "腊": 12}
_FESTIVALS = {(2, 2), (3, 3), (5, 5), (7, 7), (9, 9), (7, 15), (8, 15), (1, 1), (1, 15)}
_QUARTERS = {"半": 30, "一刻": 15, "三刻": 45}
_YEAR = "[12][0-9]{3}|[一二][零〇一二三四五六七八九]{3}"
_PERIOD = f"(?:(?P<period>{'|'.join(_PERIODS)}) ?)?"
# 点 also counts points. It is an hour at a clause's end or before these.
_AFTER_HOUR = re.compile(
    f"[^{HAN}]|$|[了的在到才就开见起去来前后左多以之吧吗啊呢上下出回睡关再准叫要至我你他她吃结]"
)
# What a date or a time may begin with, other than a numeral or 周.
DATE_WORDS = f"{'|'.join(_PERIODS)}|星期|礼拜|[农阴古旧]历|[正腊]月"


def _date(match: re.Match[str]) -> Quantity | None:
    year, month, day = (whole_value(match[part]) for part in ("year", "month", "day"))
    if not 1 <= month <= 12 or day > 31 or match["month"] == "两":
        return None
    english = MONTHS[month - 1] + (f" {day}" if day else "")
    if year:
        english += f", {year}" if day else f" {year}"
    values = tuple(filter(None, (year, month, day)))
    return Quantity(*match.span(), english, (values,), "date" if day else "month")


def _lunar_date(match: re.Match[str]) -> Quantity | None:
    """八月十五 is no day of August."""
    name, day_name = match["month"], match["day"] or ""
    month = _LUNAR_MONTHS.get(name) or whole_value(name)
    day = whole_value(day_name.removeprefix("初").replace("廿", "二十"))
    is_festival = (month, day) in _FESTIVALS
    is_lunar = match["calendar"] or name in _LUNAR_MONTHS or day_name[:1] in ("初", "廿")
    # A festival is also written bare, unless it is in 正月.
    is_lunar = is_lunar or (is_festival and month > 1 and not match["sign"])
    if not is_lunar or not 1 <= month <= 12 or day > 30:
        return None
    english = f"the {ordinal(day)} day of " * bool(day) + f"the {ordinal(month)} lunar month"
    reading = (day,) if day and not is_festival else ()  # a festival may go by its name
    return Quantity(*match.span(), english, (reading,), "date" if day else "month")


def _year(match: re.Match[str]) -> Quantity | None:
    year = whole_value(match["year"])
    is_length = year > 2100 or (year % 500 == 0 and match.string.startswith("前", match.end()))
    return None if is_length else Quantity(*match.span(), str(year), ((year,),), "year")


def _decade(match: re.Match[str]) -> Quantity:
    decade = whole_value(match["decade"])
    years = [decade] if decade > 100 else [decade, 1900 + decade, 1800 + decade, 2000 + decade]
    readings = tuple((year,) for year in years)
    return Quantity(*match.span(), f"{decade:02}s", readings, "decade")


def _time(match: re.Match[str]) -> Quantity | None:
    parts, text = match.groupdict(), match.string
    hour, period = whole_value(match["hour"]), _PERIODS.get(match["period"], "")
    minute = _QUARTERS.get(parts.get("quarter") or "") or whole_value(match["minute"])
    if hour > 24 or minute > 59:
        return None
    if not (period or match["minute"] or parts.get("quarter") or parts.get("sharp")):
        is_counted = match["hour"] in "一两二" or text[match.start() - 1 : match.start()] in [
            *"这那哪有"
        ]
        if is_counted or parts["unit"] == "时" or not _AFTER_HOUR.match(text, match.end()):
            return None
    if (match["period"] in ("晚上", "晚间") and (hour == 12 or hour < 5)) or (
        match["period"] == "中午" and hour in (10, 11)
    ):
        period = "a.m."
    if period:
        english = f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {period}"
    elif minute or match["minute"] or not 0 < hour <= 12:
        english = f"{hour}:{minute:02}"
    else:
        english = f"{hour} o'clock"
    hours = dict.fromkeys([hour, hour % 12 or 12, *[hour % 12 + 12] * (period == "p.m.")])
    readings: list[Reading] = [(h, minute) if minute else (h,) for h in hours]
    if minute > 30:
        readings.append((60 - minute, hour % 12 + 1))  # a quarter to four
    return Quantity(*match.span(), english, tuple(readings), "time")


def _weekday(match: re.Match[str]) -> Quantity:
    day = whole_value(match["day"]) or 7
    return Quantity(*match.span(), WEEKDAYS[day - 1], ((-day,),), "date", shielded=False)


def _hours(match: re.Match[str]) -> Quantity:
    """Such as 9:00-18:00."""
    first, last = (int(hour) for hour in re.findall("([0-9]+)[:：]", match[0]))
    english = re.sub(" ?[-~～–] ?", "-", match[0]).replace("：", ":")
    return Quantity(*match.span(), english, ((first, last), (first % 12 or 12, last % 12 or 12)))


DATE_FORMS: list[tuple[str, Reader]] = [
    (
        rf"(?P<calendar>[农阴古旧]历的?)?(?P<month>(?<![真反端纠公改])正|腊|十?[{UNITS}]|十|(?<=历)[0-9]{{1,2}})月份?"
        rf"(?:(?P<day>初[{UNITS}十](?![月年])|廿[{UNITS}]?|[二三]?十[{UNITS}]?|[{UNITS}](?![{HAN}])"
        rf"|(?:[0-9]{{1,2}}|[{UNITS}])(?=[日号]))(?![个百千万次])(?P<sign>[日号])?)?",
        _lunar_date,
    ),
    (
        rf"(?:(?P<year>{_YEAR}) ?年 ?)?(?P<month>{ONE_TO_99}) ?月份?"
        rf"(?: ?(?P<day>{ONE_TO_99}) ?[日号])?",
        _date,
    ),
    (r"(?P<decade>(?:[12][0-9])?[0-9]0|[二三四五六七八九]十) ?(?:年代|后\b)", _decade),
    (rf"(?P<year>{_YEAR}) ?年", _year),
    (
        rf"(?<![{UNITS}两几0-9])(?:星期|礼拜|周)(?:(?P<day>[一二三四五六])|日|(?<!周)天)"
        r"(?![百千万次天个遍片直样定]|十(?![一二]?点))",
        _weekday,
    ),
    (r"[0-9]{1,2}[:：][0-9]{2} ?[-~～–] ?[0-9]{1,2}[:：][0-9]{2}", _hours),
    (
        rf"{_PERIOD}(?<![0-9:])(?P<hour>[0-9]{{1,2}})[:：](?P<minute>[0-9]{{2}})(?![0-9:])",
        _time,
    ),
    (
        rf"{_PERIOD}(?P<hour>{ONE_TO_99}) ?(?P<unit>[点时])(?:(?P<quarter>半|[一三]刻)"
        rf"|(?P<sharp>钟|整)| ?(?P<minute>[0-9]{{2}}(?![0-9])|[二三四五]?十[{UNITS}]?"
        rf"|零[{UNITS}]|[0-9{UNITS}](?= ?分))(?: ?分)?)?",
        _time,
    ),
]
