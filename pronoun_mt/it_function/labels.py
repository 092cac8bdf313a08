"""The JSONL that `label-it` writes, and `score it` and `train it` read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.reading import WESTERN, display_name, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import ends_document

ANAPHORIC, EVENT, PLEONASTIC = IT_LABELS = ("anaphoric", "event", "pleonastic")


class ItLabel(NamedTuple):
    offset: int
    label: str
    probability: float = 1.0


class ItLine(NamedTuple):
    text: str
    pronouns: tuple[ItLabel, ...] = ()

    def to_json(self) -> str:
        pronouns = [
            p._replace(probability=round(p.probability, 4))._asdict() for p in self.pronouns
        ]
        return json.dumps({"text": self.text, "pronouns": pronouns}, ensure_ascii=False)

    def inline(self) -> str:
        text = self.text
        for offset, label, _ in reversed(self.pronouns):
            text = f"{text[: offset + 2]}-{label}{text[offset + 2 :]}"
        return text


def read_it_lines(path: Path) -> Iterator[ItLine]:
    for number, line in enumerate(read_texts(path, WESTERN), 1):
        try:
            yield ItLine("") if ends_document(line) else _parse(line)
        except (ValueError, RecursionError) as error:
            cause = error if type(error) is ValueError else "not valid JSON"
            raise InputError(f"{display_name(path)}, line {number}: {cause}") from None


def _parse(line: str) -> ItLine:
    match json.loads(line):
        case {"text": str(text), "pronouns": list(items)}:
            return ItLine(text, tuple(sorted(_parse_label(item, text) for item in items)))
    raise ValueError('expected an object with "text" and a list of "pronouns"')


def _parse_label(item: object, text: str) -> ItLabel:
    match item:
        case {"offset": int(offset), "label": str(label)}:
            if offset < 0 or text[offset : offset + 2].lower() != "it":
                raise ValueError(f'there is no "it" at offset {offset}')
            if label.lower() not in IT_LABELS:
                raise ValueError(f'unknown label "{label}"; use {", ".join(IT_LABELS)}')
            return ItLabel(offset, label.lower())
    raise ValueError('each pronoun needs an integer "offset" and a "label"')
