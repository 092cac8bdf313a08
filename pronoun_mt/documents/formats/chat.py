"""Chats: `名字：text`, or an export with a name-and-time line above each message."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pronoun_mt.documents.blocks import Block, Lines
from pronoun_mt.documents.formats.format import Format
from pronoun_mt.documents.reading import Line
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import ends_document, has_chinese

_DATE = r"(?:\d{1,4}[-/.年]\d{1,2}(?:[-/.月]\d{1,4})?日?|昨天|今天|(?:星期|周)[一二三四五六日天])"
_CLOCK = r"(?:[上下中]午|[早晚]上|凌晨)? ?\d{1,2}:\d\d(?::\d\d)?(?:\s?(?i:[ap]m))?"
_TIME = rf"[\[(（]?(?:{_DATE}[,T]?\s*)?{_CLOCK}[\])）]?"
_NAME = r"[^\s:：，。！？!?“”\"《》][^:：，。！？!?“”\"《》]{0,39}?"
_TIME_ALONE = re.compile(rf"[\s—-]*(?:{_TIME}|{_DATE})[\s—-]*")
_HEADERS = (
    re.compile(rf"\s*{_TIME}\s+(?P<name>{_NAME})[:：]?\s*"),
    re.compile(rf"\s*(?P<name>{_NAME})(?:,?\s+|(?=[\[(（])){_TIME}[:：]?\s*"),
)
# Neither the colon of 8:30 nor that of https:// ends a name.
_MESSAGE = re.compile(
    rf"\s*(?:{_TIME}\s*(?:- )?)?(?P<name>{_NAME})\s?(?:{_TIME}\s?)?"
    r"(?:：|(?<!\d):(?!//)|:(?![\d/]))\s*"
)
_NARRATION = re.compile(r"[\u4e00-\u9fff]{9}|.[说說道问問答喊]$|[是下]$")
_MAX_HEADER_LENGTH = 100


def read_chat(lines: Iterable[Line], head: Sequence[str]) -> Iterator[Block]:
    is_export = _is_export(head)
    blank = sum(not line.strip() for line in head)
    # Where every message is followed by a blank line, that can't mean a new conversation.
    blank_ends_document = not is_export and 5 * blank < 2 * len(head)
    speaker, awaiting_message = None, False
    for text, ending in lines:
        source = text + ending
        if ends_document(text):
            yield Lines(source, opens_document=blank_ends_document or bool(text.strip()))
        elif len(text) <= _MAX_HEADER_LENGTH and _TIME_ALONE.fullmatch(text):
            yield Block(source)
        # A message such as "明天见 8:30" can look like a header, but one never follows another.
        elif is_export and (name := _header(text, dated=awaiting_message)):
            speaker, awaiting_message = name, True
            yield Block(source)
        else:
            message = None if is_export else _message(text)
            speaker, awaiting_message = message["name"].strip() if message else speaker, False
            start = message.end() if message else 0
            spoken = [Spoken.of(text, start, len(text), speaker)] if text[start:] else []
            yield Lines(source, spoken)


def looks_like_chat(head: Sequence[str]) -> bool:
    lines = [line for line in head if not ends_document(line)]
    return _is_export(head) or 2 * sum(bool(_message(line)) for line in lines) > len(lines)


def _is_export(head: Sequence[str]) -> bool:
    lines = [line for line in head if not ends_document(line)]
    headers = sum(bool(_header(line)) for line in lines)
    return headers > 0 and 4 * headers >= len(lines) > headers


def _header(text: str, dated: bool = False) -> str | None:
    if len(text) > _MAX_HEADER_LENGTH or _TIME_ALONE.fullmatch(text):
        return None
    if dated and not re.search(r"\d[-/.年]\d+[-/.月]\d", text):
        return None
    names = (match["name"] for header in _HEADERS if (match := header.fullmatch(text)))
    return next((name.strip() for name in names), None)


def _message(text: str) -> re.Match[str] | None:
    match = _MESSAGE.match(text[:_MAX_HEADER_LENGTH])
    is_narration = match and has_chinese(match["name"]) and _NARRATION.search(match["name"])
    return None if is_narration else match


CHAT = Format(
    "chat",
    lambda lines, head: read_chat(lines, head.lines),
    holds="`名字：text`, or an export with a name-and-time line above each message",
    ends_at="a `[doc]` line; in `名字：text`, also a blank one",
    recognises=lambda head: looks_like_chat(head.lines),
)
