"""A user's file as blocks: source text, and the spoken parts of it that the models see."""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Literal, TypeVar

from pronoun_mt.documents.jsonl import segment_record
from pronoun_mt.documents.languages import Language, english_side, is_japanese
from pronoun_mt.documents.reading import Line, split_lines
from pronoun_mt.documents.sharing import share_out
from pronoun_mt.documents.spoken import Spoken, Tag
from pronoun_mt.text.pronouns import canonical
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese, relocate
from pronoun_mt.text.tagged import format_tagged

T = TypeVar("T")
Edit = tuple[int, int, str]
# For a bilingual output, the language that comes first.
Order = Language | Literal[False]
BOUNDARY = Segment("")
JAPANESE = "in Japanese"
_NOT_IN_A_LINE = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]+")


@dataclass
class Block:
    """A stretch of a file, usually whole lines. Only what is spoken is ever edited."""

    source: str
    spoken: Sequence[Spoken] = ()
    opens_document: bool = False
    document: object = field(default=None, kw_only=True)  # its id, in a file that has them
    left: Sequence[str] = field(default=(), kw_only=True)  # why, for each line that isn't spoken
    unread: int = field(default=0, kw_only=True)  # Chinese characters that might have been speech
    member: str = field(default="", kw_only=True)  # the file inside an archive that it is from

    between_languages: ClassVar[str] = "\t"

    @property
    def has_english(self) -> bool:
        """Whether the file already gives the English of what is spoken."""
        return False

    def in_language(self, language: Language) -> "Block":
        """With only that language spoken."""
        if language == "english":
            parts = [part.within(*english_side(part.segment.text)) for part in self.spoken]
            return replace(self, spoken=parts)
        parts = [part for part in self.spoken if not _is_japanese(part.segment.text)]
        if len(parts) == len(self.spoken):
            return self
        return replace(self, spoken=parts, left=[JAPANESE] * (len(self.spoken) - len(parts)))

    def escape(self, text: str) -> str:
        """Text as the format spells it, so that it can't be taken for anything else."""
        return text

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        """The source with the results' pronouns. A tag that they lack is taken out."""
        placed = self.placed(results, keep_tags=tagged)
        return format_tagged(placed) if tagged else placed.recovered

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        """What `--output-format jsonl` writes: one for each utterance."""
        return map(segment_record, results)

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        """The source with one text for each spoken part. One that is no different stays as is."""
        edits: list[Edit] = []
        for part, text in self._changes(english):
            start, end = part.span
            if not bilingual:
                edits += self._replacements(part, text)
            elif bilingual == "english":
                edits.append((start, start, self.escape(text + self.between_languages)))
            else:
                edits.append((end, end, self.escape(self.between_languages + text)))
        return splice(self.source, sorted(edits + self._untagging() if bilingual else edits))

    def _changes(self, english: Sequence[str]) -> list[tuple[Spoken, str]]:
        pairs = zip(self.spoken, english, strict=True)
        return [(part, one_line(text)) for part, text in pairs if part.is_changed_by(text)]

    def _replacements(self, part: Spoken, text: str) -> list[Edit]:
        """Markup inside an utterance stays, at about the same share of the way through."""
        if not part.pieces:
            return [(*part.span, self.escape(text))]
        shares = share_out(text, [len(piece.segment.text.strip()) for piece in part.pieces])
        filled = [index for index, share in enumerate(shares) if share]
        for one, next_one in itertools.pairwise(filled):
            # The space goes after a tag that closes, and before one that opens.
            if "</" in self.source[part.pieces[one].span[1] : part.pieces[next_one].span[0]]:
                shares[next_one] = " " + shares[next_one]
            else:
                shares[one] += " "
        if filled and text.startswith(" "):
            shares[filled[0]] = " " + shares[filled[0]]
        if filled and text.endswith(" "):
            shares[filled[-1]] += " "
        return [(*x.span, self.escape(share)) for x, share in zip(part.pieces, shares, strict=True)]

    def _untagging(self) -> list[Edit]:
        return [(tag.start, tag.end, "") for part in self.spoken for tag in part.tags]

    def placed(self, results: Sequence[Segment], keep_tags: bool = False) -> Segment:
        """The source without its tags, and with the results' pronouns at their places in it."""
        cut: list[Tag] = []
        pronouns: list[Pronoun] = []
        for part, result in zip(self.spoken, results, strict=True):
            own_cut, own = _settle_tags(part, result, keep_tags)
            cut += own_cut
            pronouns += own
        ends = [tag.end for tag in cut]
        removed = [0, *itertools.accumulate(tag.end - tag.start for tag in cut)]
        gaps = (
            replace(gap, offset=part.positions[gap.offset])
            for part, result in zip(self.spoken, results, strict=True)
            for gap in result.undecided
        )
        whole = Segment(self.source, tuple(pronouns), undecided=tuple(gaps))
        if not cut:
            return whole
        text = splice(self.source, ((tag.start, tag.end, "") for tag in cut))
        return relocate(text, [(whole, lambda at: at - removed[bisect.bisect_right(ends, at)])])


def _settle_tags(part: Spoken, result: Segment, keep: bool) -> tuple[list[Tag], list[Pronoun]]:
    """The tags to cut out of the source, and the pronouns to write, at their places in it."""
    tags: dict[tuple[int, str], list[Tag]] = {}
    for tag in part.tags:
        tags.setdefault((tag.pronoun.offset, canonical(tag.pronoun.pronoun)), []).append(tag)
    cut, pronouns = set(part.tags), []
    for pronoun in result.pronouns:
        same = tags.get((pronoun.offset, canonical(pronoun.pronoun))) if tags else None
        if not same:
            pronouns.append(replace(pronoun, offset=part.positions[pronoun.offset]))
        elif keep:
            cut.remove(same.pop(0))
        else:
            tag = same.pop(0)
            pronouns.append(replace(tag.pronoun, offset=tag.start))
    return sorted(cut, key=lambda tag: tag.start), pronouns


def _is_japanese(text: str) -> bool:
    return is_japanese(text) and has_chinese(text)


class Lines(Block):
    """Its JSONL has an object for each whole line, spoken or not."""

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        placed, start = self.placed(results), 0
        speaker = self.spoken[0].segment.speaker if self.spoken else None
        for text, ending in list(split_lines(placed.text)) or [Line("", "")]:
            own = relocate(text, [(placed, partial(_within, start, start + len(text)))])
            yield segment_record(replace(own, speaker=speaker))
            start += len(text + ending)


def _within(start: int, end: int, offset: int) -> int | None:
    return offset - start if start <= offset <= end else None


def one_line(text: str) -> str:
    """A translator's line break or tab would shift the file's own lines or columns."""
    return _NOT_IN_A_LINE.sub(" ", text)


def with_line(source: str, line: str, order: Order, ending: str) -> str:
    """Whole lines of Chinese, and a line of English above or below them."""
    if order == "english":
        return line + ending + source
    return source + line + ending if source.endswith("\n") else source + ending + line


def splice(source: str, edits: Iterable[Edit]) -> str:
    """Replace spans, which must be in order."""
    parts, position = [], 0
    for start, end, text in edits:
        parts += [source[position:start], text]
        position = end
    return "".join(parts) + source[position:]


def segments_of(blocks: Iterable[Block], reviewed: bool = False) -> Iterator[Segment]:
    """What is spoken, with the file's own pronouns: as typed, or if `reviewed`, as labels.

    A block with nothing spoken gives nothing, so it doesn't break the context.
    """
    for block in blocks:
        if block.opens_document:
            yield BOUNDARY
        for part in block.spoken:
            yield _labelled(part.segment) if reviewed else part.segment


def _labelled(segment: Segment) -> Segment:
    labels = (replace(p, pronoun=canonical(p.pronoun)) for p in segment.pronouns)
    return replace(segment, pronouns=tuple(labels))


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
