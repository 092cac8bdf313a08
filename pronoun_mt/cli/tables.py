"""Tables for a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence


def format_table(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [[str(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(padded).rstrip()


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
