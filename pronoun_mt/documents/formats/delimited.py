"""CSV and TSV with a header. `csv` can't say where a field lies, and rewrites quotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pronoun_mt.documents.blocks import Block, splice
from pronoun_mt.documents.formats.columns import Cell, Columns, translation_column
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.records import Row
from pronoun_mt.documents.reading import MAX_LINE_LENGTH, Line, LineError
from pronoun_mt.text.segment import Segment

_DELIMITERS = ",\t;|"
_TITLE_ROWS = 20
_QUOTED = re.compile(r' *"((?:[^"]|"")*)(")? *')


def _read(lines: Iterable[Line], head: Head, usual: str) -> Iterator[Block]:
    header_number, delimiter, names = _find_header(head.lines, head.columns, usual)
    if not header_number:
        yield from (_Plain(text + ending) for text, ending in lines)
        return
    try:
        found = head.columns.resolve(names)
    except ValueError as error:
        raise LineError(header_number, str(error)) from None
    text_index, document = names.index(found.text or ""), None
    for number, source, cells in _rows(lines, delimiter, header_number):
        end = cells[-1].end if cells else 0
        if number == header_number:
            yield _Plain(source, added=(end, end, delimiter + translation_column(names)))
        elif not any(cell.text.strip() for cell in cells):
            yield _Plain(source)
        elif len(cells) <= text_index or any(cell.text.strip() for cell in cells[len(names) :]):
            raise LineError(number, f"{len(cells)} field(s), and the header has {len(names)}")
        else:
            fields = {name: cell.text for name, cell in zip(names, cells, strict=False)}
            cell = cells[text_index]
            spoken = cell.spoken(fields.get(found.speaker or "", "").strip() or None)
            previous, document = document, fields.get(found.document or "", "").strip() or document
            last = cells[: len(names)][-1].end
            padding = delimiter * max(len(names) - len(cells), 0)
            yield _Row(
                source,
                spoken,
                document != previous,
                cell,
                fields,
                delimiter,
                last,
                padding,
                document=document,
            )


def _looks_like_table(head: Head) -> bool:
    first = head.opening[0]
    rows = ([cell.text for cell in _cells(first, delimiter)[0]] for delimiter in _DELIMITERS)
    has_header = any(len(row) > 1 and head.columns.find("text", row) for row in rows)
    return (has_header and first.isascii()) or head.columns != Columns()


def _find_header(head: Sequence[str], columns: Columns, usual: str) -> tuple[int, str, list[str]]:
    """The first row that names the text column, under any usual delimiter, or else the first."""
    rows = [
        (number, delimiter, [cell.text.strip() for cell in _cells(line, delimiter)[0]])
        for number, line in enumerate(head[:_TITLE_ROWS], 1)
        for delimiter in usual + _DELIMITERS
        if line.strip(_DELIMITERS + " ")
    ]
    headers = [row for row in rows if columns.find("text", row[2])]
    widest = (row for row in headers if len(row[2]) > 1)
    return next(widest, (headers or rows or [(0, usual, [])])[0])


def _rows(
    lines: Iterable[Line], delimiter: str, first: int
) -> Iterator[tuple[int, str, list[Cell]]]:
    """A quoted field may run over several lines."""
    source, start = "", 0
    for number, (text, ending) in enumerate(lines, 1):
        if number < first:
            yield number, text + ending, []
            continue
        was_open, start = bool(source), start if source else number
        source += text
        if len(source) > MAX_LINE_LENGTH:
            break
        if not was_open or '"' in text.replace('""', ""):
            cells, is_open = _cells(source, delimiter)
            if not is_open:
                yield start, source + ending, cells
                source = ""
                continue
        source += ending
    if source:
        raise LineError(start, 'a field opens with " and never closes')


def _cells(row: str, delimiter: str) -> tuple[list[Cell], bool]:
    """The cells, and whether the last one's quote is still open."""
    cells, start = [], 0
    while start <= len(row):
        quoted = _QUOTED.match(row, start)
        if quoted and quoted[2] and row[quoted.end() : quoted.end() + 1] in ("", delimiter):
            end, inner = quoted.end(), quoted.span(1)
            positions = [m.start() for m in re.compile('""|.', re.S).finditer(row, *inner)]
            cells.append(Cell(start, end, quoted[1].replace('""', '"'), [*positions, inner[1]]))
        # Many TSV files quote nothing, and there a line may well begin with a lone quote.
        elif quoted and not quoted[2] and delimiter != "\t":
            return cells, True
        else:
            next_delimiter = row.find(delimiter, start)
            end = len(row) if next_delimiter < 0 else next_delimiter
            cells.append(Cell(start, end, row[start:end], range(start, end + 1)))
        start = end + 1
    return cells, False


@dataclass
class _Plain(Block):
    """The header, a title above it, or an empty row."""

    added: tuple[int, int, str] = (0, 0, "")

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        return iter(())

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        return splice(self.source, [self.added]) if bilingual else self.source


@dataclass
class _Row(Row):
    delimiter: str = ","
    last_column_end: int = 0
    padding: str = ""  # for the columns that a short row leaves out

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        text, cell = self.english_cell(english), self.cell
        if text == cell.text and not bilingual:
            return self.source
        is_tsv = self.delimiter == "\t"
        needs_quotes = text.startswith('"') if is_tsv else '"' in text
        if needs_quotes or cell.positions[0] > cell.start or set(text) & {self.delimiter, "\n"}:
            text = '"' + text.replace('"', '""') + '"'
        if bilingual:
            end = self.last_column_end
            return splice(self.source, [(end, end, self.padding + self.delimiter + text)])
        return splice(self.source, [(cell.start, cell.end, text)])


CSV = Format(
    "csv",
    lambda lines, head: _read(lines, head, usual=","),
    holds="A table with a header, and commas or semicolons between fields",
    ends_at="a change in the document column",
    suffixes=(".csv",),
    recognises=_looks_like_table,
)
TSV = Format(
    "tsv",
    lambda lines, head: _read(lines, head, usual="\t"),
    holds="A table with a header, and tabs between fields",
    ends_at=CSV.ends_at,
    suffixes=(".tsv",),
)
