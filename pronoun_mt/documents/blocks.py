"""A user's file as blocks: source text, and the spoken parts of it that the models see."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pronoun_mt.documents.jsonl import segment_record
from pronoun_mt.documents.reading import split_lines
from pronoun_mt.text.segment import Segment, relocate
from pronoun_mt.text.tagged import format_tagged, parse_tagged

T = TypeVar("T")
BOUNDARY = Segment("")


class Spoken(NamedTuple):
    """Words to recover and translate. `positions[i]` is where slot i lies in the source."""

    segment: Segment
    positions: Sequence[int]

    @classmethod
    def of(cls, source: str, start: int, end: int, speaker: str | None = None) -> "Spoken":
        return cls(Segment(source[start:end], speaker=speaker), range(start, end + 1))


@dataclass
class Block:
    """Whole lines of a file, with their endings. Only what is spoken is ever edited."""

    source: str
    spoken: Sequence[Spoken] = ()
    opens_document: bool = False
    document: object = field(default=None, kw_only=True)  # its id, in a file that has them

    def reviewed(self) -> list[Segment]:
        """What is spoken, with the pronouns that the file itself gives."""
        return [
            replace(parse_tagged(part.segment.text), speaker=part.segment.speaker)
            for part in self.spoken
        ]

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        placed = self._placed(results)
        return format_tagged(placed) if tagged else placed.recovered

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        """One for each line of the source."""
        placed, start = self._placed(results), 0
        for text, ending in split_lines(self.source):
            end = start + len(text)
            own = relocate(text, [(placed, partial(_within, start, end))])
            speakers = (
                part.segment.speaker
                for part in self.spoken
                if part.positions[0] <= end and part.positions[-1] >= start
            )
            yield segment_record(replace(own, speaker=next(speakers, None)))
            start = end + len(ending)

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        edits = []
        for (segment, positions), text in zip(self.spoken, english, strict=True):
            if bilingual and text != segment.text:
                text = f"{parse_tagged(segment.text).text}\t{text}"
            edits.append((positions[0], positions[-1], text))
        return splice(self.source, edits)

    def _placed(self, results: Sequence[Segment]) -> Segment:
        moves = (part.positions.__getitem__ for part in self.spoken)
        return relocate(self.source, zip(results, moves, strict=True))


def _within(start: int, end: int, offset: int) -> int | None:
    return offset - start if start <= offset <= end else None


def splice(source: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace spans, which must be in order."""
    parts, position = [], 0
    for start, end, text in edits:
        parts += [source[position:start], text]
        position = end
    return "".join(parts) + source[position:]


def segments_of(blocks: Iterable[Block], reviewed: bool = False) -> Iterator[Segment]:
    """A block with nothing spoken gives nothing, so it doesn't break the context."""
    for block in blocks:
        if block.opens_document:
            yield BOUNDARY
        yield from block.reviewed() if reviewed else (part.segment for part in block.spoken)


def with_results(blocks: Iterable[Block], results: Iterator[T]) -> Iterator[tuple[Block, list[T]]]:
    """`results` has one item for each of `segments_of(blocks)`."""
    for block in blocks:
        if block.opens_document:
            next(results)
        yield block, list(itertools.islice(results, len(block.spoken)))


@dataclass
class DocumentJoiner:
    """Settles where documents open, for blocks given in order, which may come from many files."""

    has_context: bool = True  # without it, each block is a document
    _document: object = None

    def __call__(self, block: Block) -> Block:
        if not self.has_context:
            return replace(block, opens_document=True)
        if not block.spoken:
            return block
        previous, self._document = self._document, block.document
        # A file's first row seems to open a document, even if the file before ended inside it.
        if block.opens_document and block.document is not None and block.document == previous:
            return replace(block, opens_document=False)
        return block
