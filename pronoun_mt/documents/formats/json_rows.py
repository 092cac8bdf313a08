"""A JSON object as a row. Its text is edited where it stands, so nothing else is respelt."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from pronoun_mt.documents.blocks import Order, splice
from pronoun_mt.documents.formats import json_spans
from pronoun_mt.documents.formats.columns import Cell, Columns, translation_column
from pronoun_mt.documents.formats.json_spans import Span, spell
from pronoun_mt.documents.formats.records import Row, unread_chinese
from pronoun_mt.documents.jsonl import Spelt, parse_pronouns
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.pronouns import ABSTRACT
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese


@dataclass
class JsonRows:
    """Makes rows of a file's objects, given in order. Raises ValueError with the cause."""

    names: Sequence[str]  # the keys of its first rows
    given: Columns
    language: Language
    _columns: Columns | None = None
    _document: object = None

    def __call__(self, source: str, fields: dict[str, Any]) -> Row:
        columns = self._columns = self._columns or self.given.resolve(self.names, self.language)
        if fields.get(columns.text or "") is None and not self.given.text:
            _refuse_other_text(fields, columns)
        row = _row(source, fields, columns, self.language)
        previous, row.document = self._document, fields.get(columns.document or "", self._document)
        row.opens_document, self._document = row.document != previous, row.document
        row.unread = 0 if self.given.text else unread_chinese(fields, columns)
        return row


def lists_pronouns(fields: dict[str, Any]) -> bool:
    """As `recover` does. A user's own `pronouns` is such as "she/her"."""
    items = fields.get("pronouns")
    return isinstance(items, list) and all(
        isinstance(item, dict) and ("offset" in item or "pronoun" in item) for item in items
    )


def _refuse_other_text(fields: dict[str, Any], columns: Columns) -> None:
    """A row with no text is passed through. That is wrong if it has its text under another key."""
    for key, value in fields.items():
        is_other = key not in (columns.speaker, columns.document) and isinstance(value, str)
        if is_other and Columns().find("text", [key]) and has_chinese(value):
            raise ValueError(
                f'the rows have mixed keys: this one has Chinese in "{key}", and none in '
                f'"{columns.text}". Rename it, or give --text-column {columns.text} to leave '
                "such rows as they are"
            )


def _row(source: str, fields: dict[str, Any], columns: Columns, language: Language) -> Row:
    members = list(json_spans.members(source, source.index("{")))
    row = _JsonRow(source, fields=fields, spans=dict(members))
    if len(members) > len(fields):
        ((row.repeated, _),) = Counter(key for key, _ in members).most_common(1)
    text = fields.get(columns.text or "")
    if text is None:  # such as a picture
        return row
    if not isinstance(text, str):
        raise ValueError(f'"{columns.text}" must be a string')
    row.cell = json_spans.string_cell(source, row.spans[columns.text or ""])
    speaker = fields.get(columns.speaker or "")
    row.spoken = row.cell.spoken(None if speaker in (None, "") else str(speaker))
    if row.is_ours and language == "chinese":
        listed = _listed(fields, row.cell)
        row.listed = {(item["offset"], item["pronoun"]): item for item in fields["pronouns"]}
        row.spoken = [_with_listed(_after_name(part), listed, row.cell) for part in row.spoken]
    return row


def _listed(fields: dict[str, Any], cell: Cell) -> list[Pronoun]:
    """Any of them may be a person's correction, whatever probability stands beside it."""
    parsed = zip(parse_pronouns(fields, cell.text), fields["pronouns"], strict=True)
    return [
        Pronoun(p.offset, p.pronoun if p.pronoun in ABSTRACT else item["pronoun"].strip())
        for p, item in parsed
    ]


def _with_listed(part: Spoken, listed: list[Pronoun], cell: Cell) -> Spoken:
    """A tag in the text takes the place of a listed pronoun in the same slot."""
    slots = {position: slot for slot, position in enumerate(part.positions)}
    tagged = {pronoun.offset for pronoun in part.segment.pronouns}
    placed = ((slots.get(cell.positions[p.offset]), p) for p in listed)
    own = (replace(p, offset=slot) for slot, p in placed if slot is not None and slot not in tagged)
    return part._replace(segment=replace(part.segment, pronouns=(*part.segment.pronouns, *own)))


def _after_name(part: Spoken) -> Spoken:
    """The text of a line of chat opens with its speaker."""
    text, speaker = part.segment.text, part.segment.speaker
    name = speaker and re.match(rf"\s*{re.escape(speaker)}\s?[:：]\s*", text)
    return part.within(name.end(), len(text)) if name else part


@dataclass
class _JsonRow(Row):
    spans: dict[str, Span] = field(default_factory=dict)
    listed: dict[tuple[int, str], dict[str, Any]] = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        return lists_pronouns(self.fields) and self.fields.get("text") in (None, self.cell.text)

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        """Listed pronouns move into the text, so that no later run puts them there again."""
        source = super().filled(results, tagged)
        if not self.is_ours or not self.cell.end:
            return source
        recovered = self._placed_in_cell(results).recovered
        values = {"recovered": recovered, "pronouns": [], "undecided": []}
        spans = json_spans.members(source, source.index("{"))
        return splice(source, ((*span, spell(values[key])) for key, span in spans if key in values))

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        (record,) = super().records(results)
        for key, value in self.fields.items():
            spelling = self.source[slice(*self.spans[key])]
            if record.get(key) is value and not _survives(value, spelling):
                record[key] = Spelt(re.sub(r"\s*\n\s*", " ", spelling))
        yield record | {"pronouns": list(map(self._as_given, record["pronouns"]))}

    def _as_given(self, item: dict[str, Any]) -> dict[str, Any]:
        """One that the row listed keeps its probability, and any notes."""
        old = self.listed.get((item["offset"], item["pronoun"]), {})
        return old if "probability" in old else item | old

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        text = self.english_cell(english)
        if bilingual and self.cell.end:
            edit = json_spans.adding(self.source, translation_column(self.fields), text)
        elif text != self.cell.text:
            edit = self.cell.start, self.cell.end, spell(text)
        else:
            return self.source
        return splice(self.source, [edit])


def _survives(value: object, spelling: str) -> bool:
    """Python would write 1e999 as Infinity, round a long decimal, and drop a repeated key."""
    if isinstance(value, str | int | None):
        return True
    try:
        old, new = (
            json.loads(text, parse_float=Decimal, object_pairs_hook=list)
            for text in (spelling, spell(value))
        )
    except ArithmeticError:
        return False
    return bool(old == new)
