"""Reading text whose pronouns are given, as tags or as JSONL, one segment to a line."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pronoun_mt.documents.jsonl import parse_jsonl
from pronoun_mt.documents.reading import display_name, read_lines
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment, ends_document
from pronoun_mt.text.tagged import parse_tagged

_JSON_OBJECT = re.compile(r'\s*\{\s*"')


def read_labelled(path: Path) -> Iterator[Segment]:
    """One segment per line. The first line with content settles the format."""
    parse: Callable[[str], Segment] | None = None
    for number, (text, _) in enumerate(read_lines(path), 1):
        if ends_document(text):
            yield Segment(text)
            continue
        parse = parse or (parse_jsonl if _JSON_OBJECT.match(text) else parse_tagged)
        try:
            yield parse(text)
        except ValueError as error:
            raise InputError(f"{display_name(path)}, line {number}: {error}") from None
