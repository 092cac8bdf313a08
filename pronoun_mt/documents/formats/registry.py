"""Every format that `recover` and `translate` read. The CLI's choices and the docs follow it."""

import re
from collections.abc import Collection
from pathlib import Path

from pronoun_mt.documents.formats import (
    chat,
    delimited,
    epub,
    json_array,
    json_lines,
    line_app,
    lrc,
    prose,
    subtitles,
    telegram,
    text,
    whatsapp,
)
from pronoun_mt.documents.formats.format import Format, Head

# Guessing asks them in this order, so those with the surest signs come first.
_REGISTERED = [
    epub.EPUB,
    subtitles.VTT,
    subtitles.ASS,
    subtitles.SRT,
    telegram.TELEGRAM,
    json_array.JSON,
    json_lines.JSONL,
    whatsapp.WHATSAPP,
    line_app.LINE,
    lrc.LRC,
    delimited.CSV,
    delimited.TSV,
    chat.CHAT,
    text.SEGMENTED,
    prose.PROSE,
    text.TEXT,
]
FORMATS = {entry.name: entry for entry in _REGISTERED}
_FALLBACKS = (chat.CHAT, text.SEGMENTED, prose.PROSE, text.TEXT)  # with no sure sign of their own
# HTML and XML, RTF, fenced code, and MicroDVD and SubViewer subtitles.
_UNKNOWN_MARKUP = re.compile(
    r"(?i:<[?!]\w|<(?:html|tt|sami)\b)|\{\\rtf|```|\{\d+\}\{\d+\}|[\d:.]{7,},\d+:"
)


def guess_format(
    path: Path, head: Head, among: Collection[str] | None = None
) -> tuple[Format, str | None]:
    """By the file's name, or else by its first lines. Also gives any doubt, as a message."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if by_name := next((entry for entry in _REGISTERED if suffix in entry.suffixes), None):
        return by_name, None
    allowed = [x for x in _REGISTERED if among is None or x.name in among or x is text.TEXT]
    guess = next(entry for entry in allowed if entry.recognises(head))
    if guess in _FALLBACKS and suffix == ".json":  # three formats share that name
        return json_array.JSON, None
    return guess, _doubt(guess, head) if guess in _FALLBACKS else None


def guess_archive() -> Format:
    return next(entry for entry in _REGISTERED if entry.unpack)


def _doubt(guess: Format, head: Head) -> str | None:
    if _UNKNOWN_MARKUP.match(head.opening[0]):
        return (
            f"read as {guess.name}, but it has markup of a kind that we don't know, and may "
            f"damage. Convert it, or give --input-format {guess.name}"
        )
    if guess is chat.CHAT:
        rivals = [prose.PROSE] if prose.PROSE.resembles(head) else []
    else:
        rivals = [
            entry for entry in _REGISTERED if entry is not prose.PROSE and entry.resembles(head)
        ]
    if not rivals:
        return None
    return (
        f"read as {guess.name}, but it may be {rivals[0].name}. "
        f"Give --input-format {guess.name} or --input-format {rivals[0].name} to settle it"
    )
