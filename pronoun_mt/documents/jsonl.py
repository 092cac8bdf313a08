"""One JSON object per line: what `recover` writes, and `prepare` and `score` read."""

import json
from typing import Any

from pronoun_mt.documents.pronouns import canonical
from pronoun_mt.documents.segment import Pronoun, Segment


def format_jsonl(segment: Segment) -> str:
    record: dict[str, Any] = {
        "text": segment.text,
        "recovered": segment.recovered,
        "pronouns": [_pronoun_record(pronoun) for pronoun in segment.pronouns],
    }
    if segment.speaker is not None:
        record["speaker"] = segment.speaker
    return json.dumps(record, ensure_ascii=False)


def _pronoun_record(pronoun: Pronoun) -> dict[str, Any]:
    record: dict[str, Any] = {"offset": pronoun.offset, "pronoun": pronoun.pronoun}
    if pronoun.probability is not None:
        record["probability"] = round(pronoun.probability, 4)
    return record


def parse_jsonl(line: str) -> Segment:
    """Raises ValueError with the cause."""
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError):
        raise ValueError("not valid JSON") from None
    if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
        raise ValueError('expected an object with a "text" string')
    if "\n" in text:
        raise ValueError('"text" holds a line break; give each line its own object')
    text.encode()  # JSON can spell a lone surrogate, which no later step could write
    items, speaker = record.get("pronouns", []), record.get("speaker")
    if not isinstance(items, list):
        raise ValueError('"pronouns" must be a list')
    pronouns = sorted((_parse_pronoun(item, text) for item in items), key=lambda p: p.offset)
    return Segment(text, tuple(pronouns), None if speaker in (None, "") else str(speaker))


def _parse_pronoun(item: object, text: str) -> Pronoun:
    match item:
        case {"offset": int(offset), "pronoun": str(label)} if label.strip():
            if not 0 <= offset <= len(text):
                raise ValueError(f"offset {offset} is outside the text ({len(text)} characters)")
            return Pronoun(offset, canonical(label))
    raise ValueError('each pronoun needs an integer "offset" and a "pronoun" string')
