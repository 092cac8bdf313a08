"""Every format that `recover` and `translate` read. The CLI's choices and the docs follow it."""

from pathlib import Path

from pronoun_mt.documents.formats import chat, delimited, json_lines, subtitles, text
from pronoun_mt.documents.formats.format import Format, Head

# Guessing asks them in this order, so those with the surest signs come first.
_REGISTERED = [
    subtitles.VTT,
    subtitles.ASS,
    subtitles.SRT,
    json_lines.JSONL,
    delimited.CSV,
    delimited.TSV,
    chat.CHAT,
    text.SEGMENTED,
    text.PROSE,
    text.TEXT,
]
FORMATS = {entry.name: entry for entry in _REGISTERED}


def guess_format(path: Path, head: Head) -> Format:
    """By the file's name, or else by its first lines. `text` recognises anything."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    by_name = next((entry for entry in FORMATS.values() if suffix in entry.suffixes), None)
    return by_name or next(entry for entry in FORMATS.values() if entry.recognises(head))
