"""Opening a user's Chinese file, whatever its format."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats import chat, cues, delimited, json_lines, subtitles, text
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.reading import (
    CHINESE,
    Line,
    LineError,
    display_name,
    length_error,
    read_lines,
    read_texts,
)
from pronoun_mt.errors import InputError

SUBTITLES = ("srt", "vtt", "ass")
_SUFFIXES = {f".{name}": name for name in (*SUBTITLES, "jsonl", "csv", "tsv")}
_SUFFIXES |= {".ssa": "ass", ".ndjson": "jsonl"}
_HEAD_LINES = 100
_JSON_OBJECT = re.compile(r'\s*\{\s*"')


@dataclass(frozen=True)
class Reading:
    """What the user said about the file. Whatever is left out is worked out from it."""

    input_format: str | None = None
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    doc_ids: Path | None = None


@dataclass
class OpenFile:
    format: str
    head: list[str]  # its first lines
    blocks: Iterator[Block]


def open_file(path: Path, reading: Reading) -> OpenFile:
    """Only the head is read at once, so a fault there is reported before any model loads."""
    lines = read_lines(path, CHINESE, reading.encoding)
    first = list(itertools.islice(lines, _HEAD_LINES))
    head = [line.text for line in first]
    name = reading.input_format or _detect(path, head, reading.columns)
    blocks = _naming(path, _blocks(name, itertools.chain(first, lines), head, reading.columns))
    if reading.doc_ids is not None:
        blocks = _with_doc_ids(path, blocks, reading.doc_ids)
    return OpenFile(name, head, blocks)


def _detect(path: Path, head: Sequence[str], columns: Columns) -> str:
    if name := _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix):
        return name
    opening = [line.strip() for line in head if line.strip()][:3] or [""]
    signs = {
        "vtt": opening[0].startswith("WEBVTT"),
        "ass": opening[0].lower() in ("[script info]", "[events]"),
        "srt": any(map(cues.TIMING.match, opening)),
        "jsonl": any(map(_JSON_OBJECT.match, opening[:2])),
        "csv": delimited.has_header(opening[0], columns) or columns != Columns(),
        "chat": chat.looks_like_chat(head),
        "segmented": text.looks_segmented(head),
    }
    return next((name for name, seen in signs.items() if seen), "text")


def _blocks(
    name: str, lines: Iterable[Line], head: Sequence[str], columns: Columns
) -> Iterator[Block]:
    match name:
        case "srt" | "vtt":
            dialect = cues.VTT if name == "vtt" else cues.SRT
            return subtitles.subtitle_blocks(cues.read_timed_cues(lines, name == "vtt"), dialect)
        case "ass":
            return subtitles.subtitle_blocks(cues.read_ass_cues(lines), cues.ASS)
        case "jsonl":
            return json_lines.read_json_lines(lines, head, columns)
        case "csv" | "tsv":
            return delimited.read_delimited(lines, head, columns, "," if name == "csv" else "\t")
        case "chat":
            return chat.read_chat(lines, head)
        case "prose":
            return text.read_prose(lines)
        case "segmented":
            return text.read_segmented(lines)
    return text.read_text(lines)


def _naming(path: Path, blocks: Iterator[Block]) -> Iterator[Block]:
    try:
        yield from blocks
    except LineError as error:
        raise InputError(f"{display_name(path)}, {error}") from None


def _with_doc_ids(path: Path, blocks: Iterator[Block], doc_ids: Path) -> Iterator[Block]:
    """A block takes the id of its first line. Blank lines at the end of either file don't count."""
    ids, document = read_texts(doc_ids), None
    line_count = id_count = 0
    for block in blocks:
        size = _size(block)
        own = [name.strip() for name in itertools.islice(ids, size)]
        line_count, id_count = line_count + size, id_count + len(own)
        if len(own) < size and block.source.strip():
            raise length_error(path, line_count + sum(map(_size, blocks)), doc_ids, id_count)
        previous, document = document, own[0] if own else document
        yield replace(block, opens_document=True) if document != previous else block
    if surplus := [number for number, name in enumerate(ids, 1) if name.strip()]:
        raise length_error(path, line_count, doc_ids, id_count + surplus[-1])


def _size(block: Block) -> int:
    return block.source.count("\n", 0, -1) + 1
