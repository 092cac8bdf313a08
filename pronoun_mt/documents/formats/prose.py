"""Novels and stories as text files."""

import itertools
import re
import statistics
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pronoun_mt.documents.blocks import Block, Lines, Order, splice, with_line
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.messages import names_never_repeat
from pronoun_mt.documents.languages import Language, is_mostly_chinese
from pronoun_mt.documents.reading import MAX_LINE_LENGTH, Line
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import DOCUMENT_MARKER, has_chinese
from pronoun_mt.text.tagged import TAG

_HEADING = re.compile(
    r"[\s#=*【]*(?:第\s*[\d零〇一二两兩三四五六七八九十百千万萬]+\s*[章回卷节節部篇]|楔子|序章|引子)"
    r"(?:[\s:：、.】][^。]{0,40})?\s*"
)
_INDENT = re.compile(r"\u3000|  |\t")
_SENTENCE_END = re.compile(r"[。！？!?…—”」』\"][）)]?\s*$")
# Speech, with a few words before or after it to say whose it is.
_ATTRIBUTED = re.compile(
    r"\w[：:]\s*[“「『].*[”」』]|"
    r"\w[：:，,。]\s*[“「『\"].*[。！？!?…—][”」』\"]|[。！？!?…—，,][”」』\"]\s*\w"
)
_FRONT_MATTER = 10  # lines, among which the first heading is looked for
_MIN_WRAPPED_WIDTH = 40  # columns


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    """A blank line only separates paragraphs."""
    width = _wrapped_width(head.filled) if head.language == "chinese" else None
    paragraph: list[Line] = []
    size = 0
    for line in lines:
        runs_on = width and paragraph and _runs_on(paragraph[-1].text, line.text, width)
        if paragraph and not (runs_on and size < MAX_LINE_LENGTH):
            yield _paragraph(paragraph, head.ending)
            paragraph, size = [], 0
        paragraph.append(line)
        size += len(line.text)
    if paragraph:
        yield _paragraph(paragraph, head.ending)


def _paragraph(lines: list[Line], usual_ending: str) -> Block:
    source, start, pieces = "".join(map("".join, lines)), 0, []
    if source.strip().lower() == DOCUMENT_MARKER:
        return Lines(source, opens_document=True)
    for text, ending in lines:
        if text.strip():
            indent = len(text) - len(text.lstrip())
            pieces.append(Spoken.of(source, start + indent, start + len(text.rstrip())))
        start += len(text + ending)
    return _Paragraph(source, [Spoken.joined(pieces)] if pieces else [], ending=usual_ending)


def _wrapped_width(lines: Sequence[str]) -> int | None:
    """The columns at which the text was cut into lines, in mid-sentence, if it was."""
    cut = [_columns(line) for line in lines if has_chinese(line) and not _SENTENCE_END.search(line)]
    widest = max(map(_columns, lines), default=0)
    full = sum(width >= widest - 4 for width in cut)
    is_wrapped = widest >= _MIN_WRAPPED_WIDTH and full >= max(3, len(lines) / 4)
    return widest if is_wrapped else None


def _runs_on(line: str, following: str, width: int) -> bool:
    is_cut = _columns(line) >= width - 4 and not _SENTENCE_END.search(line)
    return is_cut and bool(following.strip()) and not _INDENT.match(following)


def _columns(line: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WFA") for c in TAG.sub("", line))


@dataclass
class _Paragraph(Lines):
    ending: str = "\n"

    def in_language(self, language: Language) -> Block:
        if language == "chinese":
            return super().in_language(language)
        return replace(
            self, spoken=[x for x in self.spoken if not is_mostly_chinese(x.segment.text)]
        )

    def escape(self, text: str) -> str:
        return text.strip(" ")

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        """In a bilingual text, each language is a paragraph with the same indent."""
        changes = self._changes(english)
        if not bilingual or not changes:
            return super().translated(english)
        ((part, text),) = changes
        chinese, indent = splice(self.source, self._untagging()), self.source[: part.span[0]]
        return with_line(chinese, indent + text, bilingual, self.ending)


def _recognises(head: Head) -> bool:
    """A corpus of sentences must keep its lines and its documents, so the signs must be plain."""
    lines = [TAG.sub("", line[:2000]) for line in head.filled if has_chinese(line)]
    if not lines or any(line.strip().lower() == DOCUMENT_MARKER for line in head.lines):
        return False

    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.search(line)) for line in lines) / len(lines)

    length = statistics.mean(map(len, lines))
    has_heading = any(map(_HEADING.fullmatch, lines[:-1][:_FRONT_MATTER]))
    is_indented = 2 * sum(bool(_INDENT.match(line)) for line in lines) > len(lines)
    if _wrapped_width(lines) or (share(_SENTENCE_END) >= 0.3 and (has_heading or is_indented)):
        return len(lines) > 1
    if share(_SENTENCE_END) < 0.6 or len(lines) < 2:
        return False
    if _is_double_spaced(head.lines):
        return share(_ATTRIBUTED) > 0 or (len(lines) > 2 and length >= 10) or length >= 25
    return share(_ATTRIBUTED) >= 0.2 or (len(lines) > 2 and length >= 60)


def _is_double_spaced(lines: Sequence[str]) -> bool:
    runs = itertools.groupby(lines, lambda line: bool(line.strip()))
    sizes = [len(list(run)) for is_filled, run in runs if is_filled]
    return len(sizes) >= 0.75 * sum(sizes)


PROSE = Format(
    "prose",
    _read,
    holds="A novel or a story, in paragraphs",
    ends_at="a `[doc]` line",
    recognises=_recognises,
    resembles=lambda head: names_never_repeat(head.filled),
)
