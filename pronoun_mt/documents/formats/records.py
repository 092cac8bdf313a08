"""Rows with named columns, as blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pronoun_mt.documents.blocks import Block, splice
from pronoun_mt.documents.formats.columns import Cell
from pronoun_mt.documents.jsonl import segment_record
from pronoun_mt.text.segment import Segment, relocate

_NO_CELL = Cell(0, 0, "", ())


@dataclass
class Row(Block):
    cell: Cell = _NO_CELL
    fields: dict[str, Any] = field(default_factory=dict)

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        """One for the whole row, with its other fields."""
        moves = (start.__add__ for start, _ in self.cell.spans())
        cell = relocate(self.cell.text, zip(results, moves, strict=True))
        speaker = results[0].speaker if results and "speaker" not in self.fields else None
        # The row may be the output of an earlier run.
        kept = {
            name: value
            for name, value in self.fields.items()
            if name != "undecided" or "recovered" not in self.fields
        }
        yield kept | segment_record(replace(cell, speaker=speaker))

    def english_cell(self, english: Sequence[str]) -> str:
        spans = zip(self.cell.spans(), english, strict=True)
        return splice(self.cell.text, ((start, end, text) for (start, end), text in spans))
