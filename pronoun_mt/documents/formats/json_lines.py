"""JSONL with named fields."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pronoun_mt.documents.blocks import Block, Lines
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.json_rows import JsonRows, lists_pronouns
from pronoun_mt.documents.jsonl import JSON_OBJECT, load_object, read_objects
from pronoun_mt.documents.reading import Line, LineError


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    names: dict[str, Any] = {}
    for text in head.lines:
        with suppress(ValueError):  # reported below, with its line
            names |= load_object(text)
    if re.fullmatch(r"\{|\[\s*(?:\{.*)?", head.opening[0]):
        raise LineError(1, "this is one JSON document, not JSONL; give --input-format json")
    # `recover` writes a record for each line, so there an empty one ends a document.
    is_ours = lists_pronouns(names)
    rows = JsonRows(list(names), head.columns, head.language)
    for (text, ending), row in read_objects(lines, lambda fields, x: rows("".join(x), fields)):
        if row is None:
            yield Lines(text + ending, opens_document=is_ours or bool(text.strip()))
        else:
            row.opens_document |= is_ours and not row.spoken
            yield row


JSONL = Format(
    "jsonl",
    _read,
    holds="One JSON object a line",
    ends_at="a change in the document column",
    suffixes=(".jsonl", ".ndjson"),
    recognises=lambda head: any(map(JSON_OBJECT.match, head.opening[:2])),
    remedy="--text-column",
)
