"""The rows and cells of CSV and TSV. `csv` can't say where a field lies, and rewrites quotes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pronoun_mt.documents.formats.columns import Cell
from pronoun_mt.documents.reading import MAX_LINE_LENGTH, Line, LineError

_QUOTED = re.compile(r' *"((?:[^"]+|"")*)(")? *')
_CHARACTER = re.compile('""|.', re.S)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*%?\s*")


class RawRow(NamedTuple):
    number: int  # of its first line
    source: str
    cells: list[Cell]


def read_rows(
    lines: Iterable[Line], delimiter: str, width: int | None = None, number: int = 1
) -> Iterator[RawRow]:
    """A quoted cell may run over lines. `width` is the header's, and `number` the first line's."""
    remaining, unread = iter(lines), deque[Line]()

    def take() -> Line | None:
        return unread.popleft() if unread else next(remaining, None)

    while first := take():
        taken = [first]
        cells, is_open = _cells(first.text, delimiter)
        if is_open:
            is_sound = _take_rest(taken, iter(take, None), delimiter, len(cells), width)
            # Many TSV files quote nothing, and there a line may well begin with a lone quote.
            if delimiter == "\t" and (not is_sound or _are_whole_rows(taken, width)):
                unread.extendleft(reversed(taken[1:]))
                del taken[1:]
            row = "".join(map("".join, taken[:-1])) + taken[-1].text
            cells, is_open = _cells(row, delimiter, lone_quotes=delimiter == "\t")
            if is_open or len(row) > MAX_LINE_LENGTH:
                raise LineError(number, 'a field opens with " and never closes')
        yield RawRow(number, "".join(map("".join, taken)), cells)
        number += len(taken)


def _take_rest(
    taken: list[Line], lines: Iterator[Line], delimiter: str, closed: int, width: int | None
) -> bool:
    """Add lines until no quote is open, and say whether they make a row as Excel writes one."""
    size = len(taken[0].text)
    for line in lines:
        taken.append(line)
        cells, is_open = _cells('"' + line.text, delimiter)
        size, closed = size + len(line.text + line.ending), closed + len(cells)
        is_too_wide = delimiter == "\t" and width is not None and closed > width
        if size > MAX_LINE_LENGTH or is_too_wide or (cells and not is_quoted(cells[0])):
            return False
        if not is_open:
            return True
    return False


def _are_whole_rows(lines: list[Line], width: int | None) -> bool:
    return width != 1 and all(line.text.count("\t") + 1 == width for line in lines)


def _cells(row: str, delimiter: str, lone_quotes: bool = False) -> tuple[list[Cell], bool]:
    """The cells that are complete, and whether a quote is still open after them."""
    cells, start = [], 0
    while start <= len(row):
        quoted = _QUOTED.match(row, start)
        if quoted and quoted[2] and row[quoted.end() : quoted.end() + 1] in ("", delimiter):
            end, inner = quoted.end(), quoted.span(1)
            positions = [character.start() for character in _CHARACTER.finditer(row, *inner)]
            cells.append(Cell(start, end, quoted[1].replace('""', '"'), [*positions, inner[1]]))
        elif quoted and not quoted[2] and not lone_quotes:
            return cells, True
        else:
            next_delimiter = row.find(delimiter, start)
            end = len(row) if next_delimiter < 0 else next_delimiter
            cells.append(Cell(start, end, row[start:end], range(start, end + 1)))
        start = end + 1
    return cells, False


def is_quoted(cell: Cell) -> bool:
    return cell.positions[0] > cell.start


def spell_cell(text: str, delimiter: str, quoted: bool) -> str:
    """A spreadsheet would run text that opens like a formula. An apostrophe keeps it text."""
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    has_quote = text.lstrip(" ").startswith('"') if delimiter == "\t" else '"' in text
    if quoted or has_quote or set(text) & {delimiter, "\n", "\r"}:
        return '"' + text.replace('"', '""') + '"'
    return text
