"""LINE's chat history: a date above each day, and a time, a name and a message on each line."""

import re
from collections.abc import Iterable, Iterator

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.messages import CLOCK, WEEKDAY, said
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import Line

_WEEKDAY = rf"(?:{WEEKDAY}|[一二三四五六日月火水木金土](?:曜日)?|[A-Z][a-z]{{2,8}})"
_DAY = re.compile(rf"(?:{_WEEKDAY}, )?\d+[/.]\d+[/.]\d+,? ?(?:[(（]?{_WEEKDAY}[)）]?)?\s*")
_TITLE = re.compile(r"\[LINE\]|(?:儲存|保存)(?:日期|日時|时间|時間)[:：]|Saved on:")
# A notice has no name. The desktop app puts spaces where a phone puts tabs.
_FROM_PHONE = re.compile(rf"{CLOCK}\t(?:(?P<name>[^\t]*)\t)?")
_FROM_DESKTOP = re.compile(
    r"\d\d:\d\d\s(?:(?P<name>(?:[A-Z][a-z]+\s){0,3}[A-Z][a-z]+(?=\s)|\S+)\s)?"
)
_NOTICE = re.compile(r"☎.*|貼圖|贴图|圖片|图片|照片|影片|已收回訊息|已收回信息")


class _Message(Block):
    between_languages = " / "  # a tab would make another column


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    """A message of several lines stands in quotation marks."""
    opening = _FROM_PHONE if any(map(_FROM_PHONE.match, head.lines)) else _FROM_DESKTOP
    speaker, is_quoted, previous = None, False, ""
    for text, ending in lines:
        start, end = 0, len(text.rstrip())
        if message := opening.match(text):
            speaker, start = message["name"] or None, message.end()
            is_quoted = text.startswith('"', start) and text.count('"', start) % 2 == 1
            start += is_quoted
        elif is_quoted and text.endswith('"', 0, end):
            end, is_quoted = end - 1, False
        elif not is_quoted and not previous.strip() and _DAY.fullmatch(text):
            speaker = None
        if speaker is None or _NOTICE.fullmatch(text, start, end):
            is_known = message or _DAY.fullmatch(text) or _TITLE.match(text)
            yield Block(text + ending, unread=0 if is_known else count_chinese(text))
        else:
            yield _Message(text + ending, said(text, start, end, speaker))
        previous = text


def _recognises(head: Head) -> bool:
    first = head.opening[0]
    named = [m for line in head.filled if (m := _FROM_PHONE.match(line)) and m["name"]]
    if first.startswith("[LINE]") or (named and _DAY.fullmatch(first)):
        return True
    is_from_desktop = bool(re.fullmatch(rf"\d{{4}}\.\d\d\.\d\d {_WEEKDAY}", first))
    if is_from_desktop and any(map(_FROM_DESKTOP.match, head.opening)):
        return True
    return bool(_FROM_PHONE.match(first)) and 2 * len(named) > len(head.filled)


LINE = Format(
    "line",
    _read,
    holds="LINE's chat history",
    ends_at="the end of the file",
    recognises=_recognises,
    stands_alone=True,
)
