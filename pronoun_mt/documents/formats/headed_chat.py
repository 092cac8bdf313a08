"""Chats with a header above each message: QQ's exports, and text copied from WeChat or Telegram."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pronoun_mt.documents.blocks import Block, Lines
from pronoun_mt.documents.formats.messages import (
    DATE,
    MAX_HEADER_LENGTH,
    NAME,
    NAMES_REMEMBERED,
    TIME,
    is_narration,
    said,
)
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import Line
from pronoun_mt.text.segment import ends_document

_WHOLE_DATE = r"\d+[-/.年]\d+[-/.月]\d"
_TIME_ALONE = re.compile(rf"[\s—-]*(?:{TIME}|{DATE})[\s—-]*")
# Beside a whole date, a nickname may hold anything.
_LAYOUTS = {
    "time, name": [
        re.compile(rf"\s*{TIME}\s+(?P<name>{NAME})[:：]?\s*"),
        re.compile(rf"\s*(?={_WHOLE_DATE}){TIME}\s+(?P<name>\S.*?)\s*"),
    ],
    "name, time": [
        re.compile(rf"\s*(?P<name>{NAME})(?:[,:：]?\s+|(?=[\[(（])){TIME}[:：]?\s*"),
        re.compile(rf"\s*(?P<name>\S.*?)[,:：]?\s+(?=\[?{_WHOLE_DATE}){TIME}\s*"),
    ],
    "name, colon": [re.compile(r"(?P<name>[^\s:：，。][^:：，。]{0,39})[:：]\s*")],
}
_ACCOUNT = re.compile(r"(?:\(\d{5,12}\)|<[^<>\s]+@[^<>\s]+>)$")
_QQ_HEADING = re.compile(r"[消訊]息(?:记录|記錄)（|[消訊]息(?:分组|分組|对象|對象)[:：]|={20,}\s*$")
_TITLE = re.compile(r".{0,60}(?:聊天|消息|訊息)(?:记录|記錄).{0,20}|Dear[:：]?\s*")


class _Header(NamedTuple):
    name: str
    traits: frozenset[str]  # its layout, and whatever else a file's headers might all share


def is_time_alone(text: str) -> bool:
    return len(text) <= MAX_HEADER_LENGTH and _TIME_ALONE.fullmatch(text) is not None


def is_headed(head: Sequence[str]) -> bool:
    lines = [x for x in head if not (ends_document(x) or is_time_alone(x) or _is_heading(x, True))]
    habits = _habits(head)
    headers = [header for header in _headers(head) if habits <= header.traits]
    if not headers or not lines or any(map(_QQ_HEADING.match, head[:1])):
        return bool(headers)
    is_opened = headers[0].name in lines[0]
    if "name, colon" in habits:  # or else it is a list, with a line to introduce it
        repeats = len({header.name for header in headers}) < len(headers)
        is_steady = 3 * len(headers) >= len(lines) or (repeats and 6 * len(headers) >= len(lines))
        return is_opened and len(headers) > 1 and is_steady and 5 * len(headers) <= 3 * len(lines)
    is_sure = is_opened and "dated" in habits and len(headers) > 1
    return (is_sure or 4 * len(headers) >= len(lines)) and 3 * len(headers) <= 2 * len(lines)


def read_headed(lines: Iterable[Line], head: Sequence[str]) -> Iterator[Block]:
    habits = _habits(head)
    known = {header.name for header in _headers(head) if habits <= header.traits}
    speaker, previous, awaits_message = None, "", False
    for (text, ending), (following, _) in itertools.pairwise(_then_blank(lines)):
        header = _header(previous, text, following)
        if ends_document(text):
            yield (
                Lines(text + ending, opens_document=True) if text.strip() else Block(text + ending)
            )
        elif _is_heading(text, is_first=speaker is None):
            yield Block(text + ending, opens_document=text.startswith("="))
        elif header and _is_header(header, habits, known, awaits_message):
            speaker, awaits_message = header.name, True
            yield Block(text + ending, unread=0 if speaker in known else count_chinese(speaker))
            if len(known) < NAMES_REMEMBERED:
                known.add(speaker)
        elif is_time_alone(text):
            yield Block(text + ending)
        else:
            spoken, awaits_message = said(text, 0, len(text), speaker), False
            yield (Lines if spoken else Block)(text + ending, spoken)
        previous = text


def _then_blank(lines: Iterable[Line]) -> Iterator[Line]:
    return itertools.chain(lines, [Line("", "")])


def _is_heading(text: str, is_first: bool) -> bool:
    """What the app writes above a conversation."""
    return bool(_QQ_HEADING.match(text) or (is_first and _TITLE.fullmatch(text)))


def _is_header(header: _Header, habits: frozenset[str], known: set[str], awaited: bool) -> bool:
    """A message such as "明天见 8:30" can look like a header, but lacks what the others share."""
    if header.name in known:
        return True
    if awaited and not header.traits & {"dated", "after a blank"}:
        return False
    return habits <= header.traits


def _header(previous: str, text: str, following: str) -> _Header | None:
    if len(text) > MAX_HEADER_LENGTH or not text.strip() or is_time_alone(text):
        return None
    found = [
        (layout, match["name"].strip(), text)
        for layout, patterns in _LAYOUTS.items()
        for pattern in patterns
        if (match := pattern.fullmatch(text))
    ]
    opens_message = not previous.strip() or re.search(_WHOLE_DATE, following)
    if opens_message and ":" in following and is_time_alone(following) and "：" not in text:
        found.append(("name above time", text.strip(), following))
    if not found:
        return None
    layout, name, timed = found[0]
    if layout == "name, colon" and is_narration(name):
        return None
    traits = {
        layout: True,
        "dated": re.search(_WHOLE_DATE, timed),
        "with an account": _ACCOUNT.search(name),
        "after a blank": not previous.strip(),
    }
    return _Header(name, frozenset(trait for trait, holds in traits.items() if holds))


def _headers(head: Sequence[str]) -> list[_Header]:
    around = zip(["", *head], head, [*head[1:], ""], strict=False)
    return [h for lines in around if not _is_heading(lines[1], True) and (h := _header(*lines))]


def _habits(head: Sequence[str]) -> frozenset[str]:
    """What most headers share. Some files give a date only now and then."""
    headers = _headers(head)
    counts = Counter(trait for header in headers for trait in header.traits)
    usual = {trait for trait, count in counts.items() if 2 * count > len(headers)}
    return frozenset(usual)
