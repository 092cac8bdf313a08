"""Chats: `名字：text`, or an export with a header above each message."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pronoun_mt.documents.blocks import Block, Lines
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.headed_chat import is_headed, is_time_alone, read_headed
from pronoun_mt.documents.formats.line_app import LINE
from pronoun_mt.documents.formats.messages import NAMES_REMEMBERED, named_message, said
from pronoun_mt.documents.formats.whatsapp import WHATSAPP
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import Line
from pronoun_mt.text.segment import ends_document

_QUOTATION = re.compile(r"[“「『\"].*[。！？!?…—，,][”」』\"]|[“「『][^”」』]*(?:[”」』]。?)?\s*$")
_ACTION = re.compile(r"\w\w[了着著地]\w")  # as in 张伟摇了摇头


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    for app in (WHATSAPP, LINE):
        if app.recognises(head):
            return app.read(lines, head)
    return read_headed(lines, head.lines) if is_headed(head.lines) else _read_named(lines, head)


def _read_named(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    # Where every message is followed by a blank line, that can't mean a new conversation.
    blank_ends_document = 5 * (len(head.lines) - len(head.filled)) < 2 * len(head.lines)
    speaker: str | None = None
    known: set[str] = set()
    for text, ending in lines:
        if ends_document(text):
            ends = blank_ends_document or bool(text.strip())
            yield Lines(text + ending, opens_document=True) if ends else Block(text + ending)
        elif is_time_alone(text):
            yield Block(text + ending)
        else:
            start = unread = 0
            if message := named_message(text):
                speaker, start = message["name"].strip(), message.end()
                if speaker not in known and len(known) < NAMES_REMEMBERED:
                    known.add(speaker)
                    unread = count_chinese(speaker) if count_chinese(speaker) > 4 else 0
            spoken = said(text, start, len(text), speaker)
            yield (Lines if spoken else Block)(text + ending, spoken, unread=unread)


def _speakers(head: Head) -> tuple[Counter[str], int]:
    """Who opens the head's lines, and how many lines there are. A story's speech has no speaker."""
    lines = [line for line in head.lines if not ends_document(line) and not is_time_alone(line)]
    named = ((line, match) for line in lines if (match := named_message(line)))
    names = Counter(m["name"] for line, m in named if not _QUOTATION.match(line, m.end()))
    actions = Counter(name for name, count in names.items() if count == 1 and _ACTION.search(name))
    return names - actions, len(lines)


def _recognises(head: Head) -> bool:
    names, lines = _speakers(head)
    return is_headed(head.lines) or 2 * names.total() > lines


def _resembles(head: Head) -> bool:
    names, lines = _speakers(head)
    regulars = [count for count in names.values() if count > 1]
    return len(regulars) > 1 and 5 * sum(regulars) >= lines


CHAT = Format(
    "chat",
    _read,
    holds="`名字：text`, or a name above each message, as QQ exports and WeChat copies them",
    ends_at="a `[doc]` line; in `名字：text`, also a blank one",
    recognises=_recognises,
    resembles=_resembles,
)
