"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pronoun_mt.documents.blocks import Block, Order, splice
from pronoun_mt.documents.formats import json_spans
from pronoun_mt.documents.formats.columns import Cell, translation_column
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.json_array import read_parts
from pronoun_mt.documents.formats.json_spans import Span, spell
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.reading import Line
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import Segment

# The other kinds of entity are links, names, tags and code.
_WORDS = "plain bold italic underline strikethrough spoiler blockquote text_link".split()
_SIGNS = re.compile(
    r'"type":\s*"(?:personal_chat|bot_chat|saved_messages|(?:private|public)_(?:(?:super)?group|channel))"'
    r'|"about":\s*"[^"]*Telegram|"(?:date_unixtime|text_entities)":|"from_id":\s*"(?:user|channel)\d'
)


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    for _, source, fields in read_parts(lines, lambda key: key == "messages"):
        if fields is None:
            yield Block(source, opens_document='"messages"' in source)
            continue
        speaker = fields.get("from") or fields.get("actor")
        speaker = str(speaker) if speaker else None
        key = "translation" if head.language == "english" and "translation" in fields else "text"
        spoken = list(_spoken(_stretches(source, key), speaker))
        yield _Message(source, spoken, fields=fields, key=key)


def _stretches(source: str, key: str) -> list[tuple[Cell, bool]]:
    """The strings of a message's text, and whether each is words. A styled text has several."""
    span = dict(json_spans.members(source, 0)).get(key)
    if span is None:
        return []
    spans = json_spans.items(source, span[0]) if source[span[0]] == "[" else [span]
    return [stretch for span in spans if (stretch := _stretch(source, span))]


def _stretch(source: str, span: Span) -> tuple[Cell, bool] | None:
    is_words = True
    if source[span[0]] == "{":
        entity = dict(json_spans.members(source, span[0]))
        is_words = source[slice(*entity.get("type", span))].strip('"') in _WORDS
        span = entity.get("text", span)
    return (json_spans.string_cell(source, span), is_words) if source[span[0]] == '"' else None


def _spoken(stretches: list[tuple[Cell, bool]], speaker: str | None) -> Iterator[Spoken]:
    """An utterance runs through bold and italics, and ends at a line break or a link."""
    pieces: list[Spoken | None] = []
    for cell, is_words in stretches:
        for run in re.finditer(r"[^\r\n]+|[\r\n]+", cell.text):
            positions = cell.positions[run.start() : run.end() + 1]
            is_end = not is_words or run[0][0] in "\r\n"
            pieces.append(None if is_end else Spoken.at(run[0], positions, speaker))
    for _, group in itertools.groupby(pieces, lambda piece: piece is None):
        own = [piece for piece in group if piece is not None]
        if any(piece.segment.text.strip() for piece in own):
            yield Spoken.joined(own)


@dataclass(kw_only=True)
class _Message(Block):
    fields: dict[str, Any]
    key: str  # of the field that is spoken

    def in_language(self, language: Language) -> Block:
        return self if language == "english" else super().in_language(language)

    def escape(self, text: str) -> str:
        return spell(text)[1:-1]

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        return self._with_entities(super().filled(results, tagged))

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        spaced = [self._spaced(part, text) for part, text in zip(self.spoken, english, strict=True)]
        source = super().translated(spaced)
        if not bilingual:
            return self._with_entities(source)
        if source == self.source:
            return source
        text = "".join(cell.text for cell, _ in _stretches(source, self.key))
        column = translation_column(self.fields)
        return splice(self.source, [json_spans.adding(self.source, column, text)])

    def _spaced(self, part: Spoken, text: str) -> str:
        """English needs a space between it and a link or a name."""
        if not part.is_changed_by(text):
            return text
        start, end = part.span
        others = [cell for cell, is_words in _stretches(self.source, self.key) if not is_words]
        follows = self.source[start - 1] == '"' and any(cell.end < start for cell in others)
        precedes = self.source[end] == '"' and any(cell.start > end for cell in others)
        return " " * follows + text.strip() + " " * precedes

    def _with_entities(self, source: str) -> str:
        """`text_entities` repeats the text, so it changes with it."""
        if source == self.source:
            return source
        old, new = (_stretches(text, self.key) for text in (self.source, source))
        changes = [(was.text, now) for (was, _), (now, _) in zip(old, new, strict=True) if was.text]
        entities = [cell for cell, _ in _stretches(source, "text_entities") if cell.text]
        if [cell.text for cell in entities] != [was for was, _ in changes]:
            return source
        pairs = zip(entities, changes, strict=True)
        edits = ((cell.start, cell.end, source[now.start : now.end]) for cell, (_, now) in pairs)
        return splice(source, edits)


def _recognises(head: Head) -> bool:
    text, first = "\n".join(head.lines), head.opening[0]
    is_jsonl = first.endswith("}") and len(head.filled) > 1
    has_messages = '"messages"' in text or '"about"' in text
    return first.startswith("{") and not is_jsonl and has_messages and bool(_SIGNS.search(text))


TELEGRAM = Format(
    "telegram",
    _read,
    holds="Telegram's `result.json`",
    ends_at="the end of each chat",
    recognises=_recognises,
    stands_alone=True,
)
