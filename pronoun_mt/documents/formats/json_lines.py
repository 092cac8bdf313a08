"""JSONL with named fields. The text is edited where it stands, so nothing else is respelt."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pronoun_mt.documents.blocks import Block, splice
from pronoun_mt.documents.formats.columns import Cell, Columns, translation_column
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.records import Row
from pronoun_mt.documents.jsonl import JSON_OBJECT, load_object, parse_pronouns, read_objects
from pronoun_mt.documents.reading import Line
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)
_DECODER = json.JSONDecoder()


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    names: dict[str, Any] = {}
    for text in head.lines:
        with suppress(ValueError):  # reported below, with its line
            names |= load_object(text)
    # `recover` writes a record for each line, so there an empty one ends a document.
    is_ours = "pronouns" in names
    columns = cache(lambda: head.columns.resolve(list(names)))

    def parse(fields: dict[str, Any], line: Line) -> Row:
        if fields.get(columns().text or "") is None and not head.columns.text:
            _refuse_other_text(fields, columns())
        return _row(line.text + line.ending, fields, columns())

    document: object = None
    for (text, ending), row in read_objects(lines, parse):
        if row is None:
            yield Block(text + ending, opens_document=is_ours or bool(text.strip()))
            continue
        previous, document = document, row.fields.get(columns().document or "", document)
        row.opens_document = document != previous or (is_ours and not row.spoken)
        row.document = document
        yield row


def _refuse_other_text(fields: dict[str, Any], columns: Columns) -> None:
    """A row with no text is passed through. That is wrong if it has its text under another key."""
    for key, value in fields.items():
        is_other = key not in (columns.speaker, columns.document) and isinstance(value, str)
        if is_other and Columns().find("text", [key]) and has_chinese(value):
            raise ValueError(
                f'the rows have mixed keys: this one has Chinese in "{key}", and none in '
                f'"{columns.text}". Rename it, or give --text-column {columns.text} to leave '
                "such rows as they are"
            )


def _row(source: str, fields: dict[str, Any], columns: Columns) -> Row:
    text = fields.get(columns.text or "")
    if text is None:  # such as a picture
        return _JsonRow(source, fields=fields)
    if not isinstance(text, str):
        raise ValueError(f'"{columns.text}" must be a string')
    start, end = _value_spans(source)[columns.text or ""]
    positions = [match.start() for match in _CHARACTER.finditer(source, start + 1, end - 1)]
    cell = Cell(start, end, text, [*positions, end - 1])
    speaker = fields.get(columns.speaker or "")
    spoken = cell.spoken(None if speaker in (None, "") else str(speaker))
    parse_pronouns(fields, text)
    return _JsonRow(source, spoken, cell=cell, fields=fields)


def _value_spans(source: str) -> dict[str, tuple[int, int]]:
    """Of the top level of a valid object that has a field."""
    spans, end = {}, source.index("{") + 1
    while source[start := _skip(source, end)] != "}":
        key, end = _DECODER.raw_decode(source, start)
        _, end = _DECODER.raw_decode(source, start := _skip(source, end))
        spans[key] = start, end
    return spans


def _skip(source: str, position: int) -> int:
    while source[position] in " \t\r\n,:":
        position += 1
    return position


class _JsonRow(Row):
    def reviewed(self) -> list[Segment]:
        if "pronouns" not in self.fields:
            return super().reviewed()
        # A reviewer vouches for each, whatever the model thought.
        given = parse_pronouns(self.fields, self.cell.text)
        pronouns = [Pronoun(pronoun.offset, pronoun.pronoun) for pronoun in given]
        return [
            replace(
                part.segment,
                pronouns=tuple(
                    replace(p, offset=p.offset - start)
                    for p in pronouns
                    if start <= p.offset <= end
                ),
            )
            for part, (start, end) in zip(self.spoken, self.cell.spans(), strict=True)
        ]

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        if not self.cell.end:
            return self.source
        value = json.dumps(self.english_cell(english), ensure_ascii=False)
        if not bilingual:
            return splice(self.source, [(self.cell.start, self.cell.end, value)])
        end = self.source.rindex("}")
        return splice(self.source, [(end, end, f', "{translation_column(self.fields)}": {value}')])


JSONL = Format(
    "jsonl",
    _read,
    holds="One JSON object a line",
    ends_at="a change in the document column",
    suffixes=(".jsonl", ".ndjson"),
    recognises=lambda head: any(map(JSON_OBJECT.match, head.opening[:2])),
)
