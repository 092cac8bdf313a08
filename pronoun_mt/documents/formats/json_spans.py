"""Where the values lie in valid JSON, so that one can be edited and the rest left as spelt."""

import json
import re
from collections.abc import Iterator

from pronoun_mt.documents.formats.columns import Cell

Span = tuple[int, int]
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_DECODER = json.JSONDecoder()


def items(source: str, opening: int) -> Iterator[Span]:
    """Of the array that opens there. An object gives its keys and values in turn."""
    end = opening + 1
    while source[start := _next_value(source, end)] not in "]}":
        _, end = _DECODER.raw_decode(source, start)
        yield start, end


def members(source: str, opening: int) -> Iterator[tuple[str, Span]]:
    """The keys of the object that opens there, and where their values are."""
    spans = items(source, opening)
    return ((json.loads(source[slice(*key)]), next(spans)) for key in spans)


def string_cell(source: str, span: Span) -> Cell:
    start, end = span
    if source.find("\\", start, end) < 0:
        return Cell(start, end, source[start + 1 : end - 1], range(start + 1, end))
    positions = [match.start() for match in _CHARACTER.finditer(source, start + 1, end - 1)]
    return Cell(start, end, json.loads(source[start:end]), [*positions, end - 1])


def spell(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def adding(source: str, key: str, value: str) -> tuple[int, int, str]:
    """The edit that gives an object one more field, on a line of its own if the others are."""
    closing = source.rindex("}")
    indent = re.match(r"\s*\{(\r?\n[ \t]*)", source)
    end = len(source[:closing].rstrip()) if indent else closing
    return end, end, f",{indent[1] if indent else ' '}{spell(key)}: {spell(value)}"


def _next_value(source: str, position: int) -> int:
    separators = _SEPARATORS.match(source, position)
    return separators.end() if separators else position
