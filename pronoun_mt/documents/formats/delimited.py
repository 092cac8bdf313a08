"""CSV and TSV with a header."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pronoun_mt.documents.blocks import Block, Edit, Order, splice
from pronoun_mt.documents.formats.columns import Columns, translation_column
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.quoting import RawRow, is_quoted, read_rows, spell_cell
from pronoun_mt.documents.formats.records import Row, unread_chinese
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import Line, LineError

_DELIMITERS = ",\t;|"
_TITLE_ROWS = 20
_NUMBER_OR_TIME = re.compile(r"\d[\d\s.:/T-]*")
_LABEL = re.compile(r"[^，。！？!?]{0,20}")


class _Header(NamedTuple):
    number: int  # of its line
    delimiter: str
    names: list[str]


def _read(lines: Iterable[Line], head: Head, usual: str) -> Iterator[Block]:
    lines = iter(lines)
    header = _find_header(head, usual)
    above = itertools.islice(lines, header.number - 1) if header else lines
    yield from (Block(text + ending, unread=count_chinese(text)) for text, ending in above)
    if header is None:
        return
    try:
        columns = head.columns.resolve(header.names, head.language)
    except ValueError as error:
        raise LineError(header.number, str(error)) from None

    rows = read_rows(lines, header.delimiter, len(header.names), header.number)
    _, source, cells = next(rows)
    if any("\r" in cell.text and not is_quoted(cell) for cell in cells):
        raise LineError(header.number, "its rows end in CR alone; save it with LF or CRLF")
    added = header.delimiter + translation_column(header.names)
    yield _HeaderRow(source, added=(cells[-1].end, cells[-1].end, added))
    document: object = None
    for raw in rows:
        if not any(cell.text.strip() for cell in raw.cells):
            yield Block(raw.source)
            continue
        row = _row(raw, header, columns)
        row.document = _field(row.fields, columns.document) or document
        row.opens_document, document = row.document != document, row.document
        row.unread = 0 if head.columns.text else unread_chinese(row.fields, columns)
        yield row


def _row(raw: RawRow, header: _Header, columns: Columns) -> Row:
    names, cells = header.names, raw.cells
    text_index = names.index(columns.text or "")
    if len(cells) <= text_index or any(cell.text.strip() for cell in cells[len(names) :]):
        raise LineError(raw.number, f"{len(cells)} field(s), and the header has {len(names)}")
    fields: dict[str, str] = {}
    repeated = None
    for name, cell in zip(names, cells, strict=False):
        if name not in fields:
            fields[name] = cell.text
        elif name or cell.text:  # Excel leaves empty columns with no name at the right
            repeated = name
    return _Row(
        raw.source,
        cells[text_index].spoken(_field(fields, columns.speaker)),
        cell=cells[text_index],
        fields=fields,
        repeated=repeated,
        delimiter=header.delimiter,
        last_column_end=cells[: len(names)][-1].end,
        missing=max(len(names) - len(cells), 0),
    )


def _field(fields: dict[str, str], column: str | None) -> str | None:
    return (fields.get(column, "").strip() or None) if column else None


def _head_rows(head: Head, delimiter: str) -> list[tuple[int, list[str]]]:
    """The first rows that hold anything, each with the number of its line."""
    rows = []
    with suppress(LineError):  # the head may end inside a cell
        for row in read_rows((Line(text, "\n") for text in head.lines), delimiter):
            if row.source.strip(_DELIMITERS + " \n"):
                rows.append((row.number, [cell.text.strip() for cell in row.cells]))
    return rows


def _find_header(head: Head, usual: str) -> _Header | None:
    """The first row that names the text column, under any usual delimiter, or else the first."""
    candidates = [
        _Header(number, delimiter, names)
        for delimiter in dict.fromkeys(usual + _DELIMITERS)
        for number, names in _head_rows(head, delimiter)
        if number <= _TITLE_ROWS
    ]
    candidates.sort(key=lambda row: row.number)
    named = [row for row in candidates if head.columns.find("text", row.names)]
    wide = [row for row in named if len(row.names) > 1]
    if not named and candidates:  # so that the error lists its columns
        return min(candidates, key=lambda row: (row.number, -len(row.names)))
    return next(iter(wide + named), None)


def _grids(head: Head) -> Iterator[list[list[str]]]:
    """The head as rows, for each delimiter under which it has a header and a steady width."""
    for delimiter in _DELIMITERS:
        rows = [cells for _, cells in _head_rows(head, delimiter)]
        titles = sum(1 for _ in itertools.takewhile(lambda row: len(row) == 1, rows[:3]))
        rows = rows[titles:] if len(rows) > titles + 1 else rows
        widths = Counter(map(len, rows))
        is_steady = bool(rows) and len(rows[0]) > 1 and widths[len(rows[0])] >= 0.8 * len(rows)
        if is_steady and all(map(_LABEL.fullmatch, rows[0])):
            yield [row for row in rows if len(row) == len(rows[0])]


def _looks_like_table(head: Head) -> bool:
    if head.columns.text or head.columns.speaker or head.columns.document:
        return True
    first = head.opening[0]
    if re.fullmatch("sep=.", first):  # Excel's way to name the delimiter
        return True
    if first.isascii() and any(
        delimiter in first and head.columns.find("text", re.split(f'["{delimiter}]', first))
        for delimiter in _DELIMITERS
    ):
        return True
    # A line of Chinese may hold a comma and the word 内容, so the rows must bear a header out.
    return any(
        head.columns.find("text", header)
        or (rows and head.columns.find("speaker", header))
        or _has_numbers_under_a_name(header, rows)
        for header, *rows in _grids(head)
    )


def _has_numbers_under_a_name(header: list[str], rows: Sequence[list[str]]) -> bool:
    return bool(rows) and any(
        not _NUMBER_OR_TIME.fullmatch(name) and all(map(_NUMBER_OR_TIME.fullmatch, cells))
        for name, *cells in zip(header, *rows, strict=True)
    )


def _resembles_table(head: Head) -> bool:
    has_title = any(
        len(row) > 1 and head.columns.find("text", row)
        for delimiter in _DELIMITERS
        for _, row in _head_rows(head, delimiter)[:3]
    )
    return has_title or any(len(rows) > 2 for rows in _grids(head))


@dataclass
class _HeaderRow(Block):
    added: Edit = (0, 0, "")

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        return splice(self.source, [self.added]) if bilingual else self.source


@dataclass
class _Row(Row):
    delimiter: str = ","
    last_column_end: int = 0
    missing: int = 0  # columns that a short row leaves out

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        text, cell = self.english_cell(english), self.cell
        if text == cell.text and not bilingual:
            return self.source
        spelt = spell_cell(text, self.delimiter, is_quoted(cell))
        if bilingual:
            end = self.last_column_end
            return splice(self.source, [(end, end, self.delimiter * (self.missing + 1) + spelt)])
        return splice(self.source, [(cell.start, cell.end, spelt)])


CSV = Format(
    "csv",
    lambda lines, head: _read(lines, head, usual=","),
    holds="A table with a header, and commas or semicolons between fields",
    ends_at="a change in the document column",
    suffixes=(".csv",),
    recognises=_looks_like_table,
    resembles=_resembles_table,
    remedy="--text-column",
    opens_in_excel=True,
)
TSV = Format(
    "tsv",
    lambda lines, head: _read(lines, head, usual="\t"),
    holds="A table with a header, and tabs between fields",
    ends_at=CSV.ends_at,
    suffixes=(".tsv",),
    remedy=CSV.remedy,
    opens_in_excel=True,
)
