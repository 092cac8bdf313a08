"""The JSONL that `label-it` writes, and `score it` and `train it` read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pronoun_mt.documents.jsonl import read_objects
from pronoun_mt.documents.reading import (
    WESTERN,
    Line,
    display_name,
    naming,
    read_in_step,
    read_lines,
)
from pronoun_mt.errors import InputError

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
    with naming(path):
        for _, parsed in read_objects(read_lines(path, WESTERN), _parse):
            yield parsed or ItLine("")


def _parse(record: dict[str, Any], line: Line) -> ItLine:
    match record:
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


def it_pairs(gold: Path, output: Path) -> list[tuple[str, str]]:
    """Gold and output labels. An "it" that the gold leaves unlabelled isn't scored."""
    pairs = []
    lines = read_in_step(gold, read_it_lines(gold), output, read_it_lines(output))
    for number, (wanted, given) in enumerate(lines, 1):
        labels = {pronoun.offset: pronoun.label for pronoun in given.pronouns}
        for offset, label, _ in wanted.pronouns:
            if wanted.text != given.text or offset not in labels:
                cause = (
                    "the text differs from the gold"
                    if wanted.text != given.text
                    else f"no label at offset {offset}"
                )
                raise InputError(f"{display_name(output)}, line {number}: {cause}")
            pairs.append((label, labels[offset]))
    if not pairs:
        raise InputError(f"{display_name(gold)} has no labels to score")
    return pairs
