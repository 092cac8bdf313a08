"""One language of a user's file, held whole, and writing it back with changes."""

import bisect
import codecs
import itertools
import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.blocks import Block, DocumentJoiner, Edit, splice
from pronoun_mt.documents.files import Reading, open_file
from pronoun_mt.documents.formats.registry import FORMATS
from pronoun_mt.documents.reading import STDIN, WESTERN, display_name
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.documents.writing import open_binary_output
from pronoun_mt.errors import InputError

logger = logging.getLogger(__name__)

# Both files are held in memory. A long novel is a tenth of this.
MAX_UTTERANCES, MAX_CHARACTERS = 300_000, 50_000_000
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", *WESTERN)


class Part(NamedTuple):
    """An utterance, and where it is."""

    block: int
    place: int  # among its block's
    spoken: Spoken
    line: int  # in the file, from 1
    opens_document: bool

    @property
    def text(self) -> str:
        return self.spoken.segment.text


class Change(NamedTuple):
    offset: int  # into an utterance
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.offset + len(self.old)


def starts_of(parts: Sequence[Part]) -> list[int]:
    """Where each stands, once they are joined by spaces."""
    return [0, *itertools.accumulate(len(part.text) + 1 for part in parts)][:-1]


def part_at(parts: Sequence[Part], offset: int) -> tuple[Part, int]:
    """The part that holds an offset of the joined text, and the offset within it."""
    starts = starts_of(parts)
    index = bisect.bisect_right(starts, offset) - 1
    return parts[index], offset - starts[index]


class Side:
    def __init__(self, path: Path, reading: Reading, is_limited: bool = True) -> None:
        self.path, self.name, self._reading = path, display_name(path), reading
        self._file = open_file(path, reading)
        self.format = self._file.format
        if self._file.doubt and reading.language == "chinese":
            logger.warning("%s: %s", self.name, self._file.doubt)
        blocks = map(DocumentJoiner(), self._file.blocks)
        self.blocks = list(self._within_limits(blocks) if is_limited else blocks)
        self.parts = list(_parts(self.blocks))

    def _within_limits(self, blocks: Iterable[Block]) -> Iterator[Block]:
        utterances = characters = 0
        for block in blocks:
            utterances += max(len(block.spoken), 1)
            characters += len(block.source)
            if utterances > MAX_UTTERANCES or characters > MAX_CHARACTERS:
                raise InputError(
                    f"{self.name} is too long: the limit is {MAX_UTTERANCES:,} utterances "
                    f"and {MAX_CHARACTERS:,} characters"
                )
            yield block

    def place_of(self, part: Part, offset: int = 0) -> str:
        """`file:line`, for an offset into the part's text."""
        block, positions = self.blocks[part.block], part.spoken.positions
        line = part.line + block.source.count("\n", positions[0], positions[offset])
        return ":".join(filter(None, [self.name, block.member, str(line)]))

    def edits_for(self, parts: Sequence[Part], changes: Iterable[Change]) -> list[tuple[int, Edit]]:
        """For `edited`, from changes to the parts' joined text. None are made unless all can be,
        or a word might be left that doesn't agree."""
        edits = []
        for change in changes:
            part, offset = part_at(parts, change.offset)
            fits = offset + len(change.old) <= len(part.text)
            edit = self._edit_for(part, change._replace(offset=offset)) if fits else None
            if edit is None:
                return []
            edits.append((part.block, edit))
        return edits

    def _edit_for(self, part: Part, change: Change) -> Edit | None:
        """The least edit of the block's source. None if markup stands inside what changes."""
        block, positions = self.blocks[part.block], part.spoken.positions
        pairs = zip(change.old[:-1], change.new, strict=False)
        same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
        start, old = positions[change.offset + same], change.old[same:]
        for spelling in (old, json.dumps(old)[1:-1]):  # JSON may have \u00e9 for é
            if block.source.startswith(spelling, start):
                return start, start + len(spelling), block.escape(change.new[same:])
        return None

    def edited(self, edits: Iterable[tuple[int, Edit]]) -> list[str]:
        """Each block's source, with the edits that are given with its number."""
        by_block = defaultdict(list)
        for number, edit in edits:
            by_block[number].append(edit)
        return [splice(x.source, sorted(by_block[i])) for i, x in enumerate(self.blocks)]

    def with_texts(self, texts: Mapping[tuple[int, int], str]) -> Iterator[tuple[Block, list[str]]]:
        """Each block, with a text for each of its parts: the one given, or else its own."""
        for number, block in enumerate(self.blocks):
            own = enumerate(block.spoken)
            yield block, [texts.get((number, place), part.segment.text) for place, part in own]

    def write(self, output: Path | None, texts: Sequence[str], same_encoding: bool = False) -> None:
        """`texts` has one for each block."""
        if same_encoding and (encoded := self._as_it_was_encoded("".join(texts))) is not None:
            with open_binary_output(output) as stream:
                stream.write(encoded)
            return
        # An archive's other members are copied from the file, which has to be open for that.
        file = open_file(self.path, self._reading) if self._file.archive else self._file
        blocks = file.blocks if file.archive else iter(self.blocks)
        with file.writing(output) as write:
            for block, read, text in itertools.zip_longest(blocks, self.blocks, texts):
                if block is None or read is None or block.source != read.source:
                    raise InputError(f"{self.name} has changed since it was read")
                write(block, text)

    def _as_it_was_encoded(self, text: str) -> bytes | None:
        """In the encoding, and with the BOM, that give the file's own bytes for its own text."""
        if self._file.archive or self.path == STDIN or not self.path.is_file():
            return None
        raw, source = self.path.read_bytes(), "".join(block.source for block in self.blocks)
        encodings = filter(None, [*_ENCODINGS[:3], self._reading.encoding, *_ENCODINGS[3:]])
        for encoding, mark in itertools.product(encodings, ("", "\ufeff")):
            try:
                if codecs.encode(mark + source, encoding) == raw:
                    return codecs.encode(mark + text, encoding)
            except UnicodeError:
                continue
        return None


def _parts(blocks: Sequence[Block]) -> Iterator[Part]:
    line, member, opens = 1, "", False
    for number, block in enumerate(blocks):
        line, member = line if block.member == member else 1, block.member
        opens |= block.opens_document
        breaks = [at for at, character in enumerate(block.source) if character == "\n"]
        for place, spoken in enumerate(block.spoken):
            own_line = line + bisect.bisect_left(breaks, spoken.positions[0])
            yield Part(number, place, spoken, own_line, opens)
            opens = False
        line += len(breaks)


def english_reading(reading: Reading, chinese: Side, path: Path, column: str | None) -> Reading:
    """How to read the translation of a file that was read with `reading`."""
    columns = (
        replace(reading.columns, text=column, preferred=(column,), text_option="--english-column")
        if column
        else reading.columns
    )
    # Nothing in English text shows that it is a chat or a novel, so it is read as its Chinese is.
    is_like_the_chinese = path.suffix.lower() == chinese.path.suffix.lower() or not any(
        path.suffix.lower() in entry.suffixes for entry in FORMATS.values()
    )
    is_timed = any(part.spoken.times for part in chinese.parts[:100])
    is_same_file = path == chinese.path
    given = is_same_file or (is_like_the_chinese and not is_timed)
    name = chinese.format.name.replace("segmented", "text") if given else None
    encoding = reading.encoding if is_same_file else None
    return Reading(name, encoding, columns, None, "english")
