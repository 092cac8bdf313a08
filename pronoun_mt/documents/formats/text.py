"""Plain text: one utterance a line, prose, and text that is already segmented."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pronoun_mt.documents.blocks import Block, Spoken
from pronoun_mt.documents.formats.format import Format
from pronoun_mt.documents.reading import Line
from pronoun_mt.text.segment import Pronoun, Segment, ends_document, has_chinese
from pronoun_mt.text.tagged import TAG

# A space between two Latin words is part of the text, whoever put it there.
_WORD_GAP = re.compile(r"(?<![A-Za-z0-9])[ \t]+|[ \t]+(?![A-Za-z0-9])")
_MIN_WORDS_TO_JUDGE, _MAX_MEAN_WORD_LENGTH = 6, 2.1


def read_text(lines: Iterable[Line]) -> Iterator[Block]:
    for text, ending in lines:
        yield Block(text + ending, [Spoken.of(text, 0, len(text))])


def read_prose(lines: Iterable[Line]) -> Iterator[Block]:
    """A blank line only separates paragraphs."""
    for text, ending in lines:
        yield Block(text + ending, [Spoken.of(text, 0, len(text))] if text.strip() else [])


def read_segmented(lines: Iterable[Line]) -> Iterator[Block]:
    for text, ending in lines:
        if not has_chinese(text) or ends_document(text):
            yield Block(text + ending, [Spoken.of(text, 0, len(text))])
            continue
        gaps = {index for gap in _WORD_GAP.finditer(text) for index in range(*gap.span())}
        kept = [index for index in range(len(text)) if index not in gaps]
        segment = Segment("".join(text[index] for index in kept))
        yield _SegmentedLine(text + ending, [Spoken(segment, [*kept, kept[-1] + 1])])


def looks_segmented(head: Sequence[str]) -> bool:
    """Subtitles use spaces too, but between clauses, which are longer than words."""
    lines = [[word for word in TAG.sub("", line).split() if has_chinese(word)] for line in head]
    words = [word for line in lines for word in line]
    are_many = len(words) >= max(_MIN_WORDS_TO_JUDGE, 3 * sum(map(bool, lines)))
    are_short = sum(map(len, words)) <= _MAX_MEAN_WORD_LENGTH * len(words)
    return are_many and are_short


class _SegmentedLine(Block):
    """An inserted pronoun is a word of its own."""

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        def spell(pronoun: Pronoun) -> str:
            word = f"<{pronoun.pronoun}>" if tagged else pronoun.pronoun.replace("的", " 的")
            before, after = self.source[: pronoun.offset], self.source[pronoun.offset :]
            return " " * bool(before[-1:].strip()) + word + " " * bool(after[:1].strip())

        return self._placed(results).filled(spell, abstract=tagged)

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        (record,) = super().records(results)
        yield record | {"recovered": replace(self, source=record["text"]).filled(results, False)}

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        text = self.source.rstrip("\r\n")
        return f"{TAG.sub('', text)}\t" * bilingual + english[0] + self.source[len(text) :]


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
PROSE = Format(
    "prose",
    lambda lines, head: read_prose(lines),
    holds="Paragraphs with blank lines between them. Never guessed, so ask for it",
    ends_at="a `[doc]` line",
)
