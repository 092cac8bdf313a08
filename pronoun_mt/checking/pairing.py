"""Which of a translation's utterances go with which of the Chinese."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pronoun_mt.checking.findings import Finding, changes_of
from pronoun_mt.checking.lexicon import load_table
from pronoun_mt.documents.blocks import BOUNDARY, Edit
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.records import Row
from pronoun_mt.documents.languages import english_side, english_words, is_mostly_chinese
from pronoun_mt.documents.sides import Part, Side, english_reading, starts_of
from pronoun_mt.documents.timing import with_english_by_time
from pronoun_mt.errors import InputError
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.pronouns import canonical
from pronoun_mt.text.segment import Segment, ends_document, has_chinese
from pronoun_mt.text.segmentation import segment

_STRETCH, _MOST_STRETCHES = 24, 40  # pairs that are tested together for being out of step
_SHIFTS = (-3, -2, -1, 1, 2, 3)
_USUAL_TRANSLATION = 0.15
_ENGLISH_COLUMNS = frozenset("translation english en target 英文 英语 英語 译文 譯文".split())


@dataclass(frozen=True)
class Pair:
    """Usually one utterance of each. Subtitles that are cut differently give several."""

    chinese: Sequence[Part]
    english: Sequence[Part] = ()

    @cached_property
    def segment(self) -> Segment:
        """The Chinese, with a space between its parts."""
        segments = [part.spoken.segment for part in self.chinese]
        pronouns = (
            replace(pronoun, offset=start + pronoun.offset, pronoun=canonical(pronoun.pronoun))
            for start, line in zip(starts_of(self.chinese), segments, strict=True)
            for pronoun in line.pronouns
        )
        speakers = {line.speaker for line in segments}
        speaker = speakers.pop() if len(speakers) == 1 else None
        return Segment(" ".join(line.text for line in segments), tuple(pronouns), speaker)

    @property
    def translation(self) -> str:
        return " ".join(part.text for part in self.english)

    @property
    def opens_document(self) -> bool:
        return self.chinese[0].opens_document

    def edits(self, side: Side, findings: Iterable[Finding]) -> list[tuple[int, Edit]]:
        return side.edits_for(self.english, changes_of(findings))


def in_documents(pairs: Iterable[Pair]) -> Iterator[tuple[Pair | None, Segment]]:
    """Each pair with its Chinese, and a blank line with no pair where a document opens."""
    for pair in pairs:
        if pair.opens_document:
            yield None, BOUNDARY
        yield pair, pair.segment


@dataclass(frozen=True)
class Translation:
    chinese: Side
    english: Side
    pairs: Sequence[Pair]


def read_translation(
    chinese_path: Path, english_path: Path, reading: Reading, english_column: str | None = None
) -> Translation:
    """For one bilingual file, give it twice."""
    chinese = Side(chinese_path, reading)
    is_one_file = chinese_path == english_path
    if not is_one_file:
        _require_chinese(chinese, english_path, reading)
    english_column = english_column or (_usual_column(chinese) if is_one_file else None)
    english = Side(english_path, english_reading(reading, chinese, english_path, english_column))
    sources, targets = chinese.parts, english.parts
    if is_one_file:
        targets = [part for part in targets if not is_mostly_chinese(part.text)]
    sources = list(map(_without_english, sources))
    if any(has_chinese(part.text) for part in sources):
        _require_english(english, targets, is_one_file)
    elif any(part.text.strip() for part in targets):
        raise InputError(f"{chinese.name} has no Chinese")

    if all(part.spoken.times for part in (*sources, *targets)):
        groups = with_english_by_time(chinese, sources, "Chinese", english, targets)
        pairs = [Pair(*group) for group in groups]
    elif len(rows := _rows_of(chinese)) == len(others := _rows_of(english)) > 0:
        pairs = _by_row(dict(zip(rows, others, strict=True)), sources, targets)
    elif is_one_file:
        pairs = _side_by_side(sources, targets)
    else:
        pairs = _in_order(chinese, english, sources, targets)
    _require_in_step(chinese, english, pairs)
    return Translation(chinese, english, pairs)


def _usual_column(table: Side) -> str | None:
    row = next((block for block in table.blocks if isinstance(block, Row)), None)
    return (
        next((x for x in row.fields if x.strip().lower() in _ENGLISH_COLUMNS), None)
        if row
        else None
    )


def _without_english(part: Part) -> Part:
    """In a bilingual line, the Chinese is on one side of a tab."""
    start, end = english_side(part.text)
    if end - start == len(part.text) or not english_words(part.text[start:end]):
        return part
    span = (0, start - 1) if start else (end + 1, len(part.text))
    return part._replace(spoken=part.spoken.within(*span))


def _is_chinese(parts: Sequence[Part]) -> bool:
    texts = [part.text for part in parts if not ends_document(part.text)]
    return 5 * sum(map(has_chinese, texts)) >= len(texts) > 0


def _require_chinese(chinese: Side, other: Path, reading: Reading) -> None:
    if _is_chinese(chinese.parts):
        return
    if other.is_file() and _is_chinese(Side(other, replace(reading, encoding=None)).parts):
        raise InputError(
            f"{chinese.name} isn't Chinese, and {other} is: give the Chinese file first"
        )
    if any(block.source.strip() for block in chinese.blocks):
        raise InputError(f"{chinese.name} has next to no Chinese")
    if other.is_file() and other.stat().st_size:
        raise InputError(f"{chinese.name} is empty, and {other} isn't")


def _require_english(english: Side, parts: Sequence[Part], is_one_file: bool) -> None:
    texts = [part.text for part in parts if not ends_document(part.text)]
    if 2 * sum(map(is_mostly_chinese, texts)) < len(texts):
        return
    remedy = (
        "give its translation too, or --english-column" if is_one_file else "is it the right file?"
    )
    raise InputError(f"{english.name} has no English; {remedy}")


def _side_by_side(sources: Sequence[Part], targets: Sequence[Part]) -> list[Pair]:
    """A bilingual file has each line's English in the same block, or in one next to it."""
    targets = [part for part in targets if not ends_document(part.text)]
    chinese = {(part.block, part.place) for part in sources if has_chinese(part.text)}
    beside = {(part.block, part.place): part for part in targets}
    if 2 * len(chinese & beside.keys()) >= len(chinese):
        found = ((part, beside.get((part.block, part.place))) for part in sources)
        return [Pair([part], [other] if other else []) for part, other in found]
    lines = [part for part in sources if not ends_document(part.text)]
    step = 1 if has_chinese(lines[0].text) else -1
    others = {
        (part.block, part.place): beside.get((other.block, other.place))
        for part, other in itertools.pairwise(lines[::step])
        if has_chinese(part.text) and not has_chinese(other.text)
    }
    taken = {(other.block, other.place) for other in others.values() if other}
    return [
        Pair([part], [other] if (other := others.get((part.block, part.place))) else [])
        for part in sources
        if (part.block, part.place) not in taken
    ]


def _in_order(
    chinese: Side, english: Side, sources: Sequence[Part], targets: Sequence[Part]
) -> list[Pair]:
    """Line for line or, where the files differ in their blank lines, without those."""
    filled, translations = ([x for x in y if not ends_document(x.text)] for y in (sources, targets))
    if len(filled) == len(translations):
        remaining = iter(translations)
        in_step = len(sources) == len(targets) and all(
            ends_document(x.text) == ends_document(y.text)
            for x, y in zip(sources, targets, strict=True)
        )
        if not in_step:
            return [Pair([x], [] if ends_document(x.text) else [next(remaining)]) for x in sources]
    if all(ends_document(x.text) for x in (*sources[len(targets) :], *targets[len(sources) :])):
        pairs = itertools.zip_longest(sources, targets[: len(sources)])
        return [Pair([source], [target] if target else []) for source, target in pairs]
    raise InputError(
        f"the lines can't be paired: {chinese.name} has {len(filled):,} utterances "
        f"and {english.name} has {len(translations):,}"
    )


def _rows_of(table: Side) -> list[int]:
    return [number for number, block in enumerate(table.blocks) if isinstance(block, Row)]


def _by_row(rows: dict[int, int], sources: Sequence[Part], targets: Sequence[Part]) -> list[Pair]:
    """`rows` gives each Chinese row's English one. A cell may be empty, or have several lines."""
    cells = {block: list(parts) for block, parts in itertools.groupby(targets, lambda x: x.block)}
    pairs: list[Pair] = []
    for block, parts in itertools.groupby(sources, lambda part: part.block):
        ours, theirs = list(parts), cells.get(rows.get(block, -1), [])
        if len(ours) == len(theirs):
            pairs += (Pair([x], [y]) for x, y in zip(ours, theirs, strict=True))
        else:
            pairs.append(Pair(ours, theirs))
    return pairs


def _require_in_step(chinese: Side, english: Side, pairs: Sequence[Pair]) -> None:
    """Refuse where the English plainly translates a neighbour: nearly all of it would be wrong."""
    filled = [pair for pair in pairs if pair.english and has_chinese(pair.segment.text)]
    step = max(_STRETCH, len(filled) // _MOST_STRETCHES)
    for start in range(0, len(filled), step):
        stretch = filled[start : start + _STRETCH]
        expected = [_expected_words(pair.segment.text) for pair in stretch]
        words = [set(tokenise(pair.translation)) for pair in stretch]
        common = {
            shift: sum(
                len(own & words[i + shift])
                for i, own in enumerate(expected)
                if 0 <= i + shift < len(words)
            )
            for shift in (0, *_SHIFTS)
        }
        shift = max(_SHIFTS, key=common.__getitem__)
        if common[shift] >= 2 * common[0] + 8:
            cause = (
                "times are shifted" if stretch[0].chinese[0].spoken.times else "lines have slipped"
            )
            way = "late" if shift > 0 else "early"
            raise InputError(
                f"the {cause}: near {chinese.place_of(stretch[0].chinese[0])}, {english.name} "
                f"has each translation {abs(shift)} utterance(s) too {way}"
            )


def _expected_words(chinese: str) -> set[str]:
    table = load_table()
    return {
        word
        for source in segment(chinese[:200]).words
        for word, probability in table.get(source, {}).items()
        if probability >= _USUAL_TRANSLATION and len(word) > 3
    }
