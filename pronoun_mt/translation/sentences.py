"""The backend around a model that sees one sentence at a time: split, translate and rejoin."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from pronoun_mt.text.links import LINK
from pronoun_mt.text.segment import Segment, has_chinese, substitute
from pronoun_mt.text.splitting import bounded_spans, sentence_spans
from pronoun_mt.translation.casing import capitalise_sentences
from pronoun_mt.translation.protocol import Reply, Request
from pronoun_mt.translation.shields.names import spell_names

_ASCII_PUNCTUATION = str.maketrans("。，！？；：（）“”", '.,!?;:()""')
_CLOSED = re.compile(r"""[.?!]["')]*$""")
_ASIDE_MARK = "\ufffc"
_EMOJI = "©®™\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_EMOJI_PARTS = "\u200d\ufe0f\u20e3\U000e0020-\U000e007f"
# Kept from the model, which would lose them, and put back beside their sentence.
_ASIDE = re.compile(
    rf"{LINK}|(?:[0-9#*](?=\ufe0f?\u20e3)|[{_EMOJI}{_EMOJI_PARTS}])+|[:;]-?[()]+|\^_*\^|[A-Za-z0-9_/\\.-]{{24,}}"
    rf"|\[[\u4e00-\u9fff]{{1,4}}\]|@[^\s@，。]{{1,20}}(?=\s)|{_ASIDE_MARK}"
)


class SentenceModel(Protocol):
    @property
    def piece_length(self) -> int | None:
        """The most characters to give it at once, or None for whole lines, untouched."""

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        """One line of English for each piece of Chinese, given with its pronouns."""


@dataclass(frozen=True)
class BySentence:
    model: SentenceModel
    recovery_threshold: float | None = None

    def translate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        """All requests go to the model together, so that it can fill its batches."""
        lines = [line for x in requests for line in spell_names(x.segments, x.glossary)]
        replies = map(Reply, translate_segments(lines, self.model))
        return [list(itertools.islice(replies, len(request.segments))) for request in requests]


class _Piece(NamedTuple):
    segment: Segment
    ends_sentence: bool
    before: list[str]
    after: list[str]


def translate_segments(segments: Sequence[Segment], model: SentenceModel) -> list[str]:
    """Text with no Chinese in it, `[doc]` included, is copied through."""
    limit = model.piece_length
    if limit is None:
        english = _translate(segments, model)
        return [next(english) if has_chinese(line.text) else line.text for line in segments]
    lines = [list(_split(line, limit)) if has_chinese(line.text) else [] for line in segments]
    english = _translate([piece.segment for pieces in lines for piece in pieces], model)
    return [
        _join(pieces, english) if pieces else segment.text
        for segment, pieces in zip(segments, lines, strict=True)
    ]


def _translate(segments: Sequence[Segment], model: SentenceModel) -> Iterator[str]:
    chinese = [segment for segment in segments if has_chinese(segment.text)]
    return iter(model.translate(chinese) if chinese else [])


def _split(segment: Segment, limit: int) -> Iterator[_Piece]:
    found = list(_ASIDE.finditer(segment.text))
    segment = substitute(segment, ((*match.span(), _ASIDE_MARK) for match in found))
    asides = (match[0] for match in found)
    text, pronouns = segment.text, segment.pronouns
    offsets = [pronoun.offset for pronoun in pronouns]
    for sentence in sentence_spans(text):
        for start, end in bounded_spans(text, sentence, limit):
            stop = bisect_left(offsets, end) if end < len(text) else len(offsets)
            own = pronouns[bisect_left(offsets, start) : stop]
            shifted = tuple(replace(pronoun, offset=pronoun.offset - start) for pronoun in own)
            piece = text[start:end]
            marks = [next(asides) for _ in range(piece.count(_ASIDE_MARK))]
            leading = piece.removesuffix(piece.lstrip(f"{_ASIDE_MARK} ")).count(_ASIDE_MARK)
            spoken = Segment(piece.replace(_ASIDE_MARK, " "), shifted)
            yield _Piece(spoken, end == sentence[1], marks[:leading], marks[leading:])


def _join(pieces: Sequence[_Piece], english: Iterator[str]) -> str:
    parts, opens_sentence = [], True
    last = max((i for i, piece in enumerate(pieces) if piece.segment.text.strip()), default=0)
    for index, piece in enumerate(pieces):
        source = piece.segment.text.strip()
        if has_chinese(source):
            text = " ".join(next(english).split())
            if text and index < last:
                text = _punctuated(text, piece.ends_sentence)
            # A copied word, such as iPhone, keeps its case.
            is_copied = re.match(r"[A-Za-z]{2,}", text) and text.split()[0].strip(".,?!") in source
            text = capitalise_sentences(text, opens_sentence and not is_copied)
        else:
            text = source.translate(_ASCII_PUNCTUATION)
        opens_sentence = bool(_CLOSED.search(text)) if text else opens_sentence
        parts += [*piece.before, text, *piece.after]
    return " ".join(filter(None, parts))


def _punctuated(text: str, ends_sentence: bool) -> str:
    if ends_sentence:
        return text if _CLOSED.search(text) else text.rstrip(",;:") + "."
    return text if text.endswith(("?", "!")) else text.rstrip(".,") + ","
