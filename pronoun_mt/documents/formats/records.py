"""Rows with named columns, as blocks."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.columns import Cell, Columns
from pronoun_mt.documents.jsonl import segment_record
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.spoken import Spoken, Tag
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment

_NO_CELL = Cell(0, 0, "", ())
_RESULT_KEYS = ("recovered", "pronouns", "undecided")


@dataclass
class Row(Block):
    cell: Cell = _NO_CELL  # the one that holds the text
    fields: dict[str, Any] = field(default_factory=dict)
    repeated: str | None = None  # a name that two of its fields share

    @property
    def is_ours(self) -> bool:
        """Whether `recover` wrote it, so that its `pronouns` and `recovered` may be replaced."""
        return False

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        """One for the whole row, with its other fields. It is refused if one would be lost."""
        self._refuse_clashes()
        speaker = results[0].speaker if results and "speaker" not in self.fields else None
        record = segment_record(replace(self._placed_in_cell(results), speaker=speaker))
        if self.fields.get("text", "") is None and not self.cell.end:
            del record["text"]
        yield {name: value for name, value in self.fields.items() if name != "undecided"} | record

    def english_cell(self, english: Sequence[str]) -> str:
        return self._cell_as_block().translated(english)

    def _placed_in_cell(self, results: Sequence[Segment]) -> Segment:
        return self._cell_as_block().placed(results)

    def _cell_as_block(self) -> Block:
        """The cell's own text, without the row's quotes and escapes."""

        def inside(position: int) -> int:
            return bisect.bisect_left(self.cell.positions, position)

        def moved(part: Spoken) -> Spoken:
            tags = [Tag(inside(tag.start), inside(tag.end), tag.pronoun) for tag in part.tags]
            return Spoken(part.segment, list(map(inside, part.positions)), tags)

        return Block(self.cell.text, list(map(moved, self.spoken)))

    def _refuse_clashes(self) -> None:
        if self.repeated is not None:
            raise InputError(
                f'two fields are called "{self.repeated}", and JSONL can hold only one. '
                "Rename one, or use another --output-format"
            )
        taken = [] if self.is_ours else [key for key in _RESULT_KEYS if key in self.fields]
        if self.fields.get("text") not in (None, self.cell.text):
            taken.append("text")
        if taken:
            raise InputError(
                f'--output-format jsonl would overwrite your "{taken[0]}" field. '
                "Rename it, or use another --output-format"
            )


def unread_chinese(fields: dict[str, Any], columns: Columns) -> int:
    """How much Chinese is in the fields that are neither speech, nor a speaker, nor an id."""
    known = (columns.text, columns.speaker, columns.document, *_RESULT_KEYS)
    text = fields.get(columns.text or "")
    others = (value for name, value in fields.items() if name not in known and value != text)
    # A few characters are a label, such as a day or a kind of message.
    return sum(count for value in others if (count := count_chinese(str(value))) > 4)
