"""Reading text whose pronouns are given, as tags or as JSONL, one segment to a line."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from pronoun_mt.documents.jsonl import JSON_OBJECT, parse_segment, read_objects
from pronoun_mt.documents.reading import naming, read_lines
from pronoun_mt.text.segment import Segment, ends_document
from pronoun_mt.text.tagged import parse_tagged


def read_labelled(path: Path) -> Iterator[Segment]:
    """One segment per line. The first line with content settles the format."""
    ahead, lines = itertools.tee(read_lines(path))
    first = next((line.text for line in ahead if not ends_document(line.text)), "")
    del ahead  # or `tee` would keep every line for it
    if not JSON_OBJECT.match(first):
        yield from (parse_tagged(line.text) for line in lines)
        return
    with naming(path):
        for line, segment in read_objects(lines, lambda record, _: parse_segment(record)):
            yield segment or Segment(line.text)
