"""The markup, line breaks and escapes that SRT, WebVTT and ASS allow in a cue's text."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from pronoun_mt.documents.formats.cues import Cue

HARD_SPACE = r"\h"
# Only known tags are markup, so that `<我>` and `x<y` stay text.
_TAG_NAME = r"(?:[ibuscv]|em|strong|font|span|lang|ruby|rt|rp)"
_READING = r"<r[tp](?:[\s.][^<>]*)?>[^<]*(?:</r[tp]>)?"
_TIMESTAMP = r"<\d[\d:.]+>"
_HTML_TAG = rf"(?i:{_READING}|</?{_TAG_NAME}(?:[\s.][^<>]*)?>)|{_TIMESTAMP}"
_ENTITY = r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});"
_MICRODVD_CODE = r"\{[CcFfoPSsYy]:[^{}]*\}"
# From `{\p1}` to `{\p0}`, what looks like text is the outline of a shape.
_DRAWING = r"\{(?=[^{}]*\})[^{}]*?\\p[1-9][^{}]*\}(?:[^{]|\{(?![^{}]*\\p0))*(?:\{[^{}]*\})?"
_LOOKS_LIKE_SRT = re.compile(
    rf"(?i:<(?=/?(?:{_TAG_NAME}|br)(?:[\s./>]|$)))|(?={_TIMESTAMP})<|(?={_ENTITY})&"
)


class Dialect(NamedTuple):
    token: re.Pattern[str]  # matches markup, a line break or an escape, in a group of that name
    escape: Callable[[str], str]
    line_break: str | None  # None for the file's own line ending


class CueLine(NamedTuple):
    """`source[start:end]`, which shows as `text`."""

    start: int
    end: int
    text: str
    tokens: list[re.Match[str]]  # its markup and escapes


def lines_of(cue: Cue, dialect: Dialect) -> list[CueLine]:
    lines, start, position, text = [], cue.start, cue.start, ""
    tokens: list[re.Match[str]] = []
    for token in dialect.token.finditer(cue.source, cue.start, cue.end):
        text += cue.source[position : token.start()]
        position = token.end()
        if token.lastgroup == "break":
            lines.append(CueLine(start, token.start(), text, tokens))
            start, text, tokens = position, "", []
        else:
            text += unescape(token[0]) if token.lastgroup == "escape" else ""
            tokens.append(token)
    return [*lines, CueLine(start, cue.end, text + cue.source[position : cue.end], tokens)]


def unescape(escape: str) -> str:
    return " " if escape == HARD_SPACE else html.unescape(escape).removeprefix("\\") or "\\"


def _tokens(markup: str, line_break: str, escape: str) -> re.Pattern[str]:
    return re.compile(f"(?P<markup>{markup})|(?P<break>{line_break})|(?P<escape>{escape})", re.S)


def _escape_srt(text: str) -> str:
    """Not every player knows entities, so only what would be misread gets one."""
    text = _LOOKS_LIKE_SRT.sub(lambda match: html.escape(match[0]), text)
    text = re.sub(r"\\(?=[Nnh])|(?<=\{)\\", "/", text)
    text = re.sub(r"\{([CcFfoPSsYy]:[^{}]*)(\})?", lambda m: f"({m[1]}{')' * bool(m[2])}", text)
    return _without_times(re.sub("--+>|(?<![A-Za-z])->", "→", text))


def _without_times(text: str) -> str:
    """Some parsers open a cue at any line with two times in it. A word joiner doesn't show."""
    return re.sub(r"(?<=\d:\d\d:\d\d)(?=[.,]\d)", "\u2060", text)


def _escape_vtt(text: str) -> str:
    return _without_times(html.escape(text, quote=False))


def _escape_ass(text: str) -> str:
    """Only some players know `\\{`, and none has an escape for a backslash."""
    return text.translate(str.maketrans("{}\\", "()/"))


SRT = Dialect(
    _tokens(
        rf"{_HTML_TAG}|{_DRAWING}|\{{\\[^{{}}]*\}}|{_MICRODVD_CODE}",
        r"\r?\n|\\N|(?i:<br\s*/?>)",
        rf"{_ENTITY}|\\h",
    ),
    _escape_srt,
    None,
)
VTT = Dialect(_tokens(_HTML_TAG, r"\r?\n", _ENTITY), _escape_vtt, None)
ASS = Dialect(_tokens(_DRAWING + r"|\{[^{}]*\}", r"\\[Nn]", r"\\[h{}]"), _escape_ass, r"\N")
