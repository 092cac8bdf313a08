"""What the chats share: how dates, times and names look, and what is said in a message."""

import re
from collections.abc import Iterable

from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.text.tagged import TAG

DAY_PART = r"(?:[上下中]午|[早晚]上|凌晨|清晨|傍晚|半夜|深夜|午[前後]|午夜)"
CLOCK = rf"{DAY_PART}?\s?\d{{1,2}}:\d\d(?::\d\d)?(?:\s?(?:(?i:[ap]\.?\s?m\b\.?)|{DAY_PART}))?"
WEEKDAY = r"(?:星期|[周週])[一二三四五六日天]"
DATE = (
    rf"(?:\d{{1,4}}[-/.年]\d{{1,2}}(?:[-/.月]\d{{1,4}})?日?(?: ?{WEEKDAY})?|[昨今前]天|{WEEKDAY})"
)
TIME = rf"[\[(（]?(?:{DATE}[,T]?\s*)?{CLOCK}[\])）]?"
NAME = r"[^\s:：，。！？!?“”\"《》][^:：，。！？!?“”\"《》]{0,39}?"
MAX_HEADER_LENGTH = 100
NAMES_REMEMBERED = 10_000

# Neither the colon of 8:30 nor that of https:// ends a name.
_NAMED = re.compile(
    rf"\s*(?:{TIME}\s*(?:- )?)?(?P<name>{NAME})\s?(?:{TIME}\s?)?"
    r"(?:：|(?<!\d):(?!//)|:(?![\d/]))\s*"
)
_NARRATION = re.compile(r"[\u4e00-\u9fff]{9}|.[说說道问問答喊]$|[是下]$")
_STICKERS = re.compile(r"(?:\s*\[[^\[\]\s]{1,8}\])+\s*")
_MENTIONS = re.compile(r"(?:@\u2068[^\u2069]{1,60}\u2069\s*|@[^@\u2005]{1,30}\u2005|@\S{1,20} )*")
_ENOUGH_NAMES = 5


def named_message(text: str) -> re.Match[str] | None:
    """The `名字：` that opens a line. `他说：` is narration."""
    match = _NAMED.match(text[:MAX_HEADER_LENGTH])
    return None if match and is_narration(match["name"]) else match


def is_narration(name: str) -> bool:
    return has_chinese(name) and bool(_NARRATION.search(name) or TAG.search(name))


def names_never_repeat(lines: Iterable[str]) -> bool:
    """Then they are as likely to be labels, such as 时间 and 地点, as people."""
    names = [match["name"] for line in lines if (match := named_message(line))]
    return len(set(names)) == len(names) >= _ENOUGH_NAMES


def said(text: str, start: int, end: int, speaker: str | None) -> list[Spoken]:
    """The speech in `text[start:end]`. `[图片]` alone is the app's word, and `@小雨` a name."""
    if mentions := _MENTIONS.match(text, start, end):
        start = mentions.end()
    end = start + len(text[start:end].rstrip())
    if start == end or _STICKERS.fullmatch(text, start, end):
        return []
    return [Spoken.of(text, start, end, speaker)]
