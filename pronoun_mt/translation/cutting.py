"""Cutting a line into pieces for a sentence-level model, and marks that the model never sees."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pronoun_mt.text.segment import Segment, substitute
from pronoun_mt.text.splitting import Span, bounded_spans, sentence_spans
from pronoun_mt.translation.shields.protected import Protected
from pronoun_mt.translation.shields.quotes import quotation_marks
from pronoun_mt.translation.shields.stand_ins import HIDDEN
from pronoun_mt.translation.shields.stickers import STICKER
from pronoun_mt.translation.shields.ways import Way

_ASIDE_MARK, _CODE_MARK = "\ufffc", "\ufffa"
_EMOJI = "©®™\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_EMOJI_PARTS = "\u200d\ufe0f\u20e3\U000e0020-\U000e007f"
_OUR_MARKS = f"{_ASIDE_MARK}{_CODE_MARK}{HIDDEN}\ue000-\ue003"
# Kept from the model, which would lose them, and put back beside their sentence.
_ASIDE = re.compile(
    rf"(?:[0-9#*](?=\ufe0f?\u20e3)|[{_EMOJI}{_EMOJI_PARTS}])+|[:;]-?[()]+|\^_*\^"
    rf"|[A-Za-z0-9_/\\.-]{{24,}}|{STICKER}|@[^\s@，。]{{1,20}}(?=\s)|[{_OUR_MARKS}]"
)
_CLOSING_CODE = re.compile(r"[<\[{]/|\\[Cc]\[0\]|§r|\\[.|!^]|\{(?:w|p|nw)")
_BRACKETED = re.compile(r"[\[【][^\[\]【】]{1,40}[\]】]|[(（][^()（）]{1,200}[)）]")
_CLAUSE = re.compile(r"[^，,；;：:、]+[，,；;：:、]*|[，,；;：:、]+")


class Piece(NamedTuple):
    segment: Segment  # with a HIDDEN for each of `hidden`
    hidden: Sequence[Protected]
    ends_sentence: bool
    before: Sequence[str] = ()  # asides, such as links and emoji
    after: Sequence[str] = ()


class Mark(NamedTuple):
    """A quotation mark, a bracket or a formatting code."""

    text: str
    opens: bool


def whole(line: Segment, protected: Sequence[Protected], way: Way) -> Piece:
    """For a model that takes whole lines."""
    hidden = [item for item in protected if way.hides(item)]
    if HIDDEN in line.text:
        return Piece(line, [], True)
    return Piece(substitute(line, ((x.start, x.end, HIDDEN) for x in hidden)), hidden, True)


def cut(
    line: Segment, protected: Sequence[Protected], way: Way, limit: int
) -> Iterator[Piece | Mark]:
    """Pieces of at most `limit` characters, and the marks between them, in order."""
    line, meanings = _with_marks(line, protected, way)
    text = line.text
    marks = {place: Mark('"', opens) for place, opens in quotation_marks(text, way.by_clause)}
    for words in _BRACKETED.finditer(text):
        opener, closer = "()" if words[0][0] in "(（" else "[]"
        marks[words.start()], marks[words.end() - 1] = Mark(opener, True), Mark(closer, False)
    for place, item in meanings.items():
        if text[place] == _CODE_MARK:
            marks[place] = Mark(item.english, opens=not _CLOSING_CODE.match(item.english))
    offsets = [pronoun.offset for pronoun in line.pronouns]
    start = 0
    for stop in [*sorted(marks), len(text)]:
        for first, last, ends_sentence in _spans(text, (start, stop), way, limit):
            # A pronoun at a cut goes with the text after it, unless a mark or the end is there.
            own = line.pronouns[bisect_left(offsets, first) : bisect_left(offsets, last)]
            if last == stop:
                end = bisect_left(offsets, last + 1) if stop < len(text) else len(offsets)
                own = line.pronouns[bisect_left(offsets, first) : end]
            if first == start == 1:  # one that stood before the line's opening mark
                own = line.pronouns[: bisect_left(offsets, 1)] + own
            shifted = tuple(replace(p, offset=max(p.offset - first, 0)) for p in own)
            held = [meanings[place] for place in range(first, last) if place in meanings]
            yield _piece(Segment(text[first:last], shifted), held, ends_sentence)
        if stop in marks:
            yield marks[stop]
        start = stop + 1


def _with_marks(
    line: Segment, protected: Sequence[Protected], way: Way
) -> tuple[Segment, dict[int, Protected]]:
    """The line with one character for each part that is kept from the model, and those parts."""
    asides = (Protected("link", *x.span(), x[0]) for x in _ASIDE.finditer(line.text))
    kept = (item for item in protected if way.hides(item) or item.kind in ("link", "formatting"))
    edits, meanings, position, shift = [], {}, 0, 0
    for item in sorted([*kept, *asides], key=lambda item: (item.start, -item.end)):
        if item.start >= position:
            mark = {"link": _ASIDE_MARK, "formatting": _CODE_MARK}.get(item.kind, HIDDEN)
            edits.append((item.start, item.end, mark))
            meanings[item.start - shift] = item
            position, shift = item.end, shift + item.end - item.start - 1
    return substitute(line, edits), meanings


def _spans(text: str, run: Span, way: Way, limit: int) -> Iterator[tuple[int, int, bool]]:
    """Those that cover `run`, each with whether it ends a sentence."""
    offset, part = run[0], text[run[0] : run[1]]
    for sentence in sentence_spans(part) if part else []:
        clauses = (
            [x.span() for x in _CLAUSE.finditer(part, *sentence)] if way.by_clause else [sentence]
        )
        for clause in clauses:
            for span in bounded_spans(part, clause, limit):
                for start, end in _with_enough_stand_ins(part, span, len(way.stand_ins)):
                    yield offset + start, offset + end, end == sentence[1]


def _with_enough_stand_ins(text: str, span: Span, count: int) -> Iterator[Span]:
    start, end = span
    while count and text.count(HIDDEN, start, end) > count:
        places = (place for place in range(start, end) if text[place] == HIDDEN)
        too_many = next(itertools.islice(places, count, None))
        clauses = [x.end() for x in _CLAUSE.finditer(text, start, too_many)]
        stop = clauses[-2] if len(clauses) > 1 and text[too_many - 1].isalnum() else too_many
        yield start, stop
        start = stop
    yield start, end


def _piece(segment: Segment, held: Sequence[Protected], ends_sentence: bool) -> Piece:
    text = segment.text
    asides = [item.english for item in held if item.kind == "link"]
    leading = text.removesuffix(text.lstrip(f"{_ASIDE_MARK} ")).count(_ASIDE_MARK)
    spoken = replace(segment, text=text.replace(_ASIDE_MARK, " ")) if asides else segment
    hidden = [item for item in held if item.kind != "link"]
    return Piece(spoken, hidden, ends_sentence, asides[:leading], asides[leading:])
