"""Plain text: one utterance a line, which may be segmented already."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pronoun_mt.documents.blocks import Block, Lines
from pronoun_mt.documents.formats.format import Format
from pronoun_mt.documents.formats.spacing import is_spelt_out, looks_segmented, unspaced
from pronoun_mt.documents.reading import Line
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese

__all__ = ["SEGMENTED", "TEXT", "looks_segmented", "read_segmented", "read_text"]


def read_text(lines: Iterable[Line]) -> Iterator[Block]:
    for text, ending in lines:
        part = Spoken.of(text, 0, len(text))
        is_spaced = " " in text and is_spelt_out(part.segment.text)
        yield Lines(text + ending, [unspaced(part) if is_spaced else part])


def read_segmented(lines: Iterable[Line]) -> Iterator[Block]:
    for text, ending in lines:
        part = Spoken.of(text, 0, len(text))
        if has_chinese(text):
            yield _SegmentedLine(text + ending, [unspaced(part)])
        else:
            yield Lines(text + ending, [part])


class _SegmentedLine(Lines):
    """An inserted pronoun is a word of its own."""

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        return _with_words(self.placed(results, keep_tags=tagged), tagged)

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        (record,) = super().records(results)
        line = replace(self.placed(results), text=record["text"])
        yield record | {"recovered": _with_words(line, tagged=False)}


def _with_words(line: Segment, tagged: bool) -> str:
    def spell(pronoun: Pronoun) -> str:
        word = f"<{pronoun.pronoun}>" if tagged else pronoun.pronoun.replace("的", " 的")
        at = pronoun.offset
        before, after = line.text[max(at - 1, 0) : at], line.text[at : at + 1]
        return " " * bool(before.strip()) + word + " " * bool(after.strip())

    return line.filled(spell, abstract=tagged)


_BLANK_OR_MARKER = "a blank or `[doc]` line"
TEXT = Format(
    "text",
    lambda lines, head: read_text(lines),
    holds="One utterance a line. N lines in give N lines out",
    ends_at=_BLANK_OR_MARKER,
    recognises=lambda head: True,
)
SEGMENTED = Format(
    "segmented",
    lambda lines, head: read_segmented(lines),
    holds="One utterance a line, with spaces between words. An inserted pronoun is a word too",
    ends_at=_BLANK_OR_MARKER,
    recognises=lambda head: looks_segmented(head.lines),
)
