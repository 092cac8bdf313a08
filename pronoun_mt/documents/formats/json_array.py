"""JSON that holds an array of objects, however it is indented. It is read a row at a time."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.json_lines import JSONL
from pronoun_mt.documents.formats.json_rows import JsonRows
from pronoun_mt.documents.jsonl import MAX_NESTING, load_object
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import Line, LineError

MAX_ROW_LENGTH = 1_000_000
_ROWS_TO_JUDGE = 100
_TOKEN = re.compile(r'"(?:[^"\\]+|\\.)*"?|[\[\]{}]')
_OPENER = {"]": "[", "}": "{"}
_OPENING = re.compile(r'\[\s*(?:\{\s*(?:"|$)|"[^"]*"\s*[,\]]\s*(?:"|$)|\]?$)|\{\s*"')


class Part(NamedTuple):
    """A row, or the text between two."""

    number: int  # of its first line
    source: str
    fields: dict[str, Any] | None = None


def read_parts(lines: Iterable[Line], holds_rows: Callable[[str], bool]) -> Iterator[Part]:
    """A row is an object in an array. `holds_rows` chooses the arrays, by the key before each."""
    brackets: list[tuple[str, bool]] = []  # those still open, and whether each holds rows
    row: list[str] = []
    row_depth, row_number, size, key, number = None, 0, 0, "", 0
    for number, (text, ending) in enumerate(lines, 1):
        start = 0
        for token in _TOKEN.finditer(text):
            if token[0] in "[{":
                if token[0] == "{" and row_depth is None and brackets and brackets[-1][1]:
                    yield Part(number, text[start : token.start()])
                    row_depth, row_number, start = len(brackets), number, token.start()
                brackets.append((token[0], token[0] == "[" and holds_rows(key)))
            elif token[0] not in "]}":
                key = token[0].strip('"')
            elif not brackets or brackets.pop()[0] != _OPENER[token[0]]:
                raise LineError(number, f"not valid JSON: this {token[0]} closes nothing")
            elif len(brackets) == row_depth:
                yield _row(row_number, "".join(row) + text[start : token.end()])
                row, row_depth, size, start = [], None, 0, token.end()
            if len(brackets) > MAX_NESTING:
                raise LineError(number, f"nested more than {MAX_NESTING} levels deep")
        if row_depth is None:
            yield Part(number, text[start:] + ending)
        else:
            row.append(text[start:] + ending)
            if (size := size + len(row[-1])) > MAX_ROW_LENGTH:
                raise LineError(row_number, f"an object of over {MAX_ROW_LENGTH:,} characters")
    if brackets:
        raise LineError(number, f"not valid JSON: it ends with a {brackets[-1][0]} still open")


def _row(number: int, source: str) -> Part:
    try:
        return Part(number, source, load_object(source))
    except ValueError as error:
        raise LineError(number, f"in the object that opens here: {error}") from None


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    parts = read_parts(lines, lambda key: True)
    first = list(itertools.islice(parts, 3 * _ROWS_TO_JUDGE))
    names = {name: None for part in first for name in part.fields or ()}
    rows = JsonRows(list(names), head.columns, head.language)
    has_rows = has_chinese = False
    for number, source, fields in itertools.chain(first, parts):
        if fields is None:
            has_chinese = has_chinese or count_chinese(source) > 0
            yield Block(source, unread=count_chinese(source))
            continue
        try:
            has_rows = True
            yield rows(source, fields)
        except ValueError as error:
            raise LineError(number, str(error)) from None
    if has_chinese and not has_rows:
        raise LineError(1, 'this JSON has no array of objects, such as [{"text": "你好"}]')


def _is_one_document(head: Head) -> bool:
    """And not JSONL, which has a whole row on each line."""
    first, *others = head.opening
    if not _OPENING.match(" ".join(head.opening)):
        return False
    if first.startswith("["):
        return True
    if others:
        return first.endswith(("{", "[", ",")) or others[0].startswith('"')
    try:
        fields = load_object(first)
    except ValueError:
        return False
    has_rows = any(isinstance(x, list) and x and isinstance(x[0], dict) for x in fields.values())
    return has_rows and not head.columns.find("text", fields)


JSON = Format(
    "json",
    _read,
    holds="A JSON array of objects, alone or under a key",
    ends_at=JSONL.ends_at,
    recognises=_is_one_document,
    stands_alone=True,
    remedy=JSONL.remedy,
)
