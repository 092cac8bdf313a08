"""WhatsApp's "Export chat", from an iPhone or from Android."""

import re
from collections.abc import Iterable, Iterator

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.messages import CLOCK, said
from pronoun_mt.documents.reading import Line
from pronoun_mt.text.tagged import TAG

_MARK = "\u200e"  # an iPhone puts it before whatever the app itself says
_DATE = r"\d{1,4}[-/.年] ?\d{1,2}(?:[-/.月] ?\d{1,4})?[日.]?"
_WHEN = rf"(?:{_DATE}[,，]?\s*{CLOCK}|{CLOCK}, {_DATE})"
_STAMP = re.compile(rf"[\u200e\u200f]*(?:\[{_WHEN}\] |{_WHEN} [-–] )")
# A colon inside quotation marks is in a notice, such as of a group's new name.
_NAME = re.compile(r'((?:[^“"「]|“[^”:]*”|"[^":]*"|「[^」:]*」){1,200}?):(?: |$)')
_WIDE_NAME = re.compile(r"([^“”\"：，。]{1,40})：\s*")
_NOTICE = re.compile(
    r"\S+\.\w{2,4} ?[(（][^()（）]+[)）]"  # an attached file
    r"|(?:此|这条|這則|這個|該|该)?[消訊讯]息(?:已被?|已經)[删刪]除。?"
    r"|[你您]已?[删刪]除了?(?:此|这条|這則)[消訊讯]息。?|未接(?:语音|語音|视频|視訊)(?:通话|通話|来电|來電)"
)
_NOTE = re.compile(r"\s*<[^<>]{1,200}>$")  # such as <省略多媒体文件> or <This message was edited>


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    """A line with no time continues the message above it."""
    speaker, is_notice, patterns = None, False, _name_patterns(head)
    for text, ending in lines:
        start = 0
        if stamp := _STAMP.match(text):
            named = _name(text, stamp.end(), patterns)
            speaker, start = (named[1].strip(), named.end()) if named else (None, 0)
            is_notice = not named or text.startswith(_MARK, start)
        if is_notice or _NOTICE.fullmatch(text.rstrip(), start):
            yield Block(text + ending)
            is_notice = is_notice and speaker is None  # a picture may have a caption under it
        else:
            yield Block(text + ending, said(text, start, _end_of_words(text, start), speaker))


def _name_patterns(head: Head) -> list[re.Pattern[str]]:
    """Either colon may be in a name or a message, so the one that the file uses comes first."""
    stamps = [stamp for line in head.lines if (stamp := _STAMP.match(line))]

    def misses(name: re.Pattern[str]) -> int:
        return sum(not name.match(stamp.string, stamp.end()) for stamp in stamps)

    return sorted([_NAME, _WIDE_NAME], key=misses)


def _name(text: str, start: int, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    return next((match for name in patterns if (match := name.match(text, start))), None)


def _end_of_words(text: str, start: int) -> int:
    words = text[start:].rstrip()
    note = _NOTE.search(words, max(len(words) - 210, 0))
    if note and not TAG.fullmatch(note[0].strip()):
        words = words[: note.start()]
    return start + len(words.rstrip(_MARK + " "))


def _recognises(head: Head) -> bool:
    stamps = [(line, stamp) for line in head.filled if (stamp := _STAMP.match(line))]
    is_usual = bool(_STAMP.match(head.opening[0])) or 2 * len(stamps) > len(head.filled)
    patterns = _name_patterns(head)
    named = [name for line, stamp in stamps if (name := _name(line, stamp.end(), patterns))]
    return is_usual and any(name.string[name.end() :] for name in named)


WHATSAPP = Format(
    "whatsapp",
    _read,
    holds="WhatsApp's exported chat",
    ends_at="the end of the file",
    recognises=_recognises,
    resembles=lambda head: sum(bool(_STAMP.match(line)) for line in head.lines) > 1,
    stands_alone=True,
)
