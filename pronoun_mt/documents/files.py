"""Opening a user's Chinese file, whatever its format."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.registry import FORMATS, guess_format
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.reading import (
    CHINESE,
    WESTERN,
    length_error,
    naming,
    read_lines,
    read_texts,
)

_HEAD_LINES = 100


@dataclass(frozen=True)
class Reading:
    """What the user said about the file. Whatever is left out is worked out from it."""

    input_format: str | None = None
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    doc_ids: Path | None = None
    language: Language = "chinese"  # whose lines count as spoken


@dataclass
class OpenFile:
    format: Format
    head: Sequence[str]  # its first lines
    blocks: Iterator[Block]


def open_file(path: Path, reading: Reading) -> OpenFile:
    """Only the head is read at once, so a fault there is reported before any model loads."""
    lines = read_lines(
        path, CHINESE if reading.language == "chinese" else WESTERN, reading.encoding
    )
    first = list(itertools.islice(lines, _HEAD_LINES))
    head = Head([line.text for line in first], reading.columns, reading.language)
    kind = FORMATS[reading.input_format] if reading.input_format else guess_format(path, head)
    blocks: Iterator[Block] = _named(path, kind.read(itertools.chain(first, lines), head))
    blocks = (block.in_language(reading.language) for block in blocks)
    if reading.doc_ids is not None:
        blocks = _with_doc_ids(path, blocks, reading.doc_ids)
    return OpenFile(kind, head.lines, blocks)


def _named(path: Path, blocks: Iterator[Block]) -> Iterator[Block]:
    with naming(path):
        yield from blocks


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
        yield replace(block, opens_document=True, document=None) if document != previous else block
    if surplus := [number for number, name in enumerate(ids, 1) if name.strip()]:
        raise length_error(path, line_count, doc_ids, id_count + surplus[-1])


def _size(block: Block) -> int:
    return block.source.count("\n", 0, -1) + 1
