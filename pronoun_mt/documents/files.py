"""Opening a user's file, whatever its format, and writing it back in the same one."""

import codecs
import itertools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.format import Archive, Format, Head, Write
from pronoun_mt.documents.formats.registry import FORMATS, guess_archive, guess_format
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.reading import (
    CHINESE,
    WESTERN,
    decode_lines,
    display_name,
    encoding_of,
    length_error,
    naming,
    open_bytes,
    read_texts,
)
from pronoun_mt.documents.writing import descriptor_of, open_binary_output, open_output
from pronoun_mt.errors import InputError

_HEAD_LINES = 100
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Reading:
    """What the user said about the file. Whatever is left out is worked out from it."""

    input_format: str | None = None
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    doc_ids: Path | None = None
    language: Language = "chinese"  # whose lines count as spoken
    # If given, the only formats that a file's head may be taken for. Any other file is plain text.
    guessable: tuple[str, ...] | None = None


@dataclass
class OpenFile:
    format: Format
    blocks: Iterator[Block]
    doubt: str | None = None  # about the format, if that was guessed
    needs_bom: bool = False
    archive: Archive | None = None

    @contextmanager
    def writing(self, output: Path | None, same_format: bool = True) -> Iterator[Write]:
        """Write each block's new text, in order. None is standard output."""
        if self.archive and same_format:
            with open_binary_output(output) as raw:
                if raw.isatty():
                    raise InputError(f"{self.format.name} can't be shown on a terminal; give -o")
                with self.archive.writing(raw) as write:
                    yield write
            return
        with open_output(output) as stream:
            if self.needs_bom and same_format and descriptor_of(output) is None:
                stream.write("\ufeff")
            yield lambda block, text: stream.write(text)


def open_file(path: Path, reading: Reading) -> OpenFile:
    """Only the head is read at once, so a fault there is reported before any model loads."""
    with ExitStack() as stack:
        raw = stack.enter_context(open_bytes(path))
        is_archive = raw.peek().startswith(_ZIP)
        file = (_open_archive if is_archive else _open_text)(raw, path, reading)
        file.blocks = _spoken_in(reading.language, file.blocks, path, stack.pop_all())
    if reading.doc_ids is not None:
        file.blocks = _with_doc_ids(path, file.blocks, reading.doc_ids)
    return file


def _open_text(raw: Any, path: Path, reading: Reading) -> OpenFile:
    name, start = display_name(path), raw.peek()
    encodings = CHINESE if reading.language == "chinese" else WESTERN
    encoding = reading.encoding or encoding_of(start, name, encodings)
    lines = decode_lines(raw, name, encoding)
    first = list(itertools.islice(lines, _HEAD_LINES))
    ending = first[0].ending if first else ""
    head = Head([line.text for line in first], reading.columns, reading.language, ending or "\n")
    given = reading.input_format
    kind, doubt = (FORMATS[given], None) if given else guess_format(path, head, reading.guessable)
    is_plain_utf8 = encoding in ("utf-8", "ascii") and not start.startswith(codecs.BOM_UTF8)
    with naming(path):
        blocks = kind.read(itertools.chain(first, lines), head)
    return OpenFile(kind, blocks, doubt, needs_bom=kind.opens_in_excel and not is_plain_utf8)


def _open_archive(raw: Any, path: Path, reading: Reading) -> OpenFile:
    kind = FORMATS[reading.input_format] if reading.input_format else guess_archive()
    if kind.unpack is None:
        raise InputError(f"{display_name(path)} is a zip archive, and not {kind.name}")
    archive = kind.unpack(raw, display_name(path))
    return OpenFile(kind, archive.blocks(reading.language), archive=archive)


def _spoken_in(
    language: Language, blocks: Iterator[Block], path: Path, opened: ExitStack
) -> Iterator[Block]:
    with opened, naming(path):
        for block in blocks:
            yield block.in_language(language)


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
