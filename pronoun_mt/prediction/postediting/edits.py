"""Changes to a line of French, spelt with the capitals and the elision that they need."""

import json
from typing import Any, NamedTuple

from pronoun_mt.prediction.postediting.lines import Line
from pronoun_mt.prediction.postediting.words import Word


class Edit(NamedTuple):
    offset: int
    old: str
    new: str
    probability: float
    reason: str | None = None  # why it is only a suggestion

    def record(self) -> dict[str, Any]:
        record = self._replace(probability=round(self.probability, 4))._asdict()
        return {key: value for key, value in record.items() if value is not None}


class Postedited(NamedTuple):
    text: str
    edits: list[Edit]
    suggestions: list[Edit]

    @property
    def edited(self) -> str:
        text = self.text
        for edit in reversed(self.edits):
            text = text[: edit.offset] + edit.new + text[edit.offset + len(edit.old) :]
        return text

    def to_json(self) -> str:
        record = {
            "text": self.text,
            "edited": self.edited,
            "edits": [edit.record() for edit in self.edits],
            "suggestions": [edit.record() for edit in self.suggestions],
        }
        return json.dumps(record, ensure_ascii=False)


def edit_of(line: Line, word: Word, new: str, probability: float, reason: str | None) -> Edit:
    start, before = word.start, line.words[max(word.index - 1, 0)]
    if joined := _with_word_before(before.text, word.text, new):
        apostrophe = "’" if "’" in line.text else "'"
        start, new = before.start, joined.replace("'", apostrophe)
    old = line.text[start : word.end]
    new = new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
    return Edit(start, old, new, probability, reason)


def _with_word_before(before: str, old: str, new: str) -> str | None:
    """Both words, if the first has to change. "Si" elides before "il" and "ils" alone."""
    if before == "s'" and old in ("il", "ils"):
        return None if new.startswith("il") else f"si {new}"
    if before == "si" and new in ("il", "ils"):
        return f"s'{new}"
    return {("d'", "lui"): "de lui", ("de", "elle"): "d'elle"}.get((before, new))
