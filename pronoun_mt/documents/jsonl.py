"""One JSON object per line: what `recover` writes, and `prepare` and `score` read."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from pronoun_mt.documents.reading import Line, LineError
from pronoun_mt.text.pronouns import canonical
from pronoun_mt.text.segment import Gap, Pronoun, Segment, ends_document

T = TypeVar("T")
MAX_NESTING = 100
JSON_OBJECT = re.compile(r'\s*\{\s*"')  # how a line of JSONL starts
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')


class Spelt(str):
    """A value that is JSON already."""


def format_jsonl(segment: Segment) -> str:
    return format_record(segment_record(segment))


def format_record(record: dict[str, Any]) -> str:
    if not any(isinstance(value, Spelt) for value in record.values()):
        return _spell(record)
    return "{" + ", ".join(f"{_spell(k)}: {_spell(value)}" for k, value in record.items()) + "}"


def _spell(value: object) -> str:
    return value if isinstance(value, Spelt) else json.dumps(value, ensure_ascii=False)


def segment_record(segment: Segment) -> dict[str, Any]:
    record: dict[str, Any] = {
        "text": segment.text,
        "recovered": segment.recovered,
        "pronouns": [_pronoun_record(pronoun) for pronoun in segment.pronouns],
    }
    if segment.undecided:
        record["undecided"] = list(map(_gap_record, segment.undecided))
    if segment.speaker is not None:
        record["speaker"] = segment.speaker
    return record


def _pronoun_record(pronoun: Pronoun) -> dict[str, Any]:
    record: dict[str, Any] = {"offset": pronoun.offset, "pronoun": pronoun.pronoun}
    if pronoun.probability is not None:
        record["probability"] = round(pronoun.probability, 4)
    if pronoun.origin != "model":
        record["origin"] = pronoun.origin
    return record


def _gap_record(gap: Gap) -> dict[str, Any]:
    return {
        "offset": gap.offset,
        "probability": round(gap.probability, 4),
        "candidates": [{"pronoun": word, "probability": round(p, 4)} for word, p in gap.candidates],
    }


def read_objects(
    lines: Iterable[Line], parse: Callable[[dict[str, Any], Line], T]
) -> Iterator[tuple[Line, T | None]]:
    """Each line with what `parse` makes of its object, or None if it is blank or `[doc]`."""
    for number, line in enumerate(lines, 1):
        try:
            yield line, None if ends_document(line.text) else parse(load_object(line.text), line)
        except ValueError as error:
            raise LineError(number, str(error)) from None


def load_object(line: str) -> dict[str, Any]:
    """This, and the parsers below, raise ValueError with the cause."""
    if line.count("[") + line.count("{") > MAX_NESTING:
        steps = (1 if c in "[{" else -1 for c in _STRING.sub("", line) if c in "[]{}")
        if max(itertools.accumulate(steps), default=0) > MAX_NESTING:
            raise ValueError(f"nested more than {MAX_NESTING} levels deep")
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg}, at column {error.colno}") from None
    if not isinstance(record, dict):
        raise ValueError("expected an object on each line")
    if "\\u" in line and re.search("[\ud800-\udfff]", json.dumps(record, ensure_ascii=False)):
        raise ValueError("it spells half of a surrogate pair, which is no character")
    return record


def parse_segment(record: dict[str, Any]) -> Segment:
    if not isinstance(text := record.get("text"), str):
        raise ValueError('expected an object with a "text" string')
    if "\n" in text:
        raise ValueError('"text" holds a line break; give each line its own object')
    speaker = record.get("speaker")
    return Segment(
        text, parse_pronouns(record, text), None if speaker in (None, "") else str(speaker)
    )


def parse_pronouns(record: dict[str, Any], text: str) -> tuple[Pronoun, ...]:
    if not isinstance(items := record.get("pronouns", []), list):
        raise ValueError('"pronouns" must be a list')
    return tuple(_parse_pronoun(item, text) for item in items)


def _parse_pronoun(item: object, text: str) -> Pronoun:
    match item:
        case {"offset": int(offset), "pronoun": str(label), **rest} if label.strip():
            if not 0 <= offset <= len(text):
                raise ValueError(f"offset {offset} is outside the text ({len(text)} characters)")
            probability = rest.get("probability")
            if isinstance(probability, float) and 0 <= probability <= 1:
                return Pronoun(offset, canonical(label), probability)
            return Pronoun(offset, canonical(label))
    raise ValueError('each pronoun needs an integer "offset" and a "pronoun" string')
