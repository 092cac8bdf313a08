"""Lines in, lines out: split each into what a translator can take, translate, and rejoin."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from pronoun_mt.documents.segment import Segment, has_chinese
from pronoun_mt.documents.splitting import bounded_spans, sentence_spans
from pronoun_mt.translation.casing import capitalise_sentences

# Subtitles are short, and a model trained on them drops clauses from anything much longer.
MAX_PIECE_LENGTH = 24
_LINES_AT_ONCE = 256
_ASCII_PUNCTUATION = str.maketrans("。，！？；：（）“”", '.,!?;:()""')
_CLOSED = re.compile(r"""[.?!]["')]*$""")


class Translator(Protocol):
    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        """One line of English for each short Chinese sentence, given with its pronouns."""


class _Piece(NamedTuple):
    segment: Segment
    ends_sentence: bool


def translate_segments(segments: Iterable[Segment], translator: Translator) -> Iterator[str]:
    """Text with no Chinese in it, `[doc]` included, is copied through."""
    remaining = iter(segments)
    while block := list(itertools.islice(remaining, _LINES_AT_ONCE)):
        lines = [list(_split(segment)) if has_chinese(segment.text) else [] for segment in block]
        chinese = [p.segment for pieces in lines for p in pieces if has_chinese(p.segment.text)]
        english = iter(translator.translate(chinese))
        for segment, pieces in zip(block, lines, strict=True):
            yield _join(pieces, english) if pieces else segment.text


def _split(segment: Segment) -> Iterator[_Piece]:
    text, pronouns = segment.text, segment.pronouns
    offsets = [pronoun.offset for pronoun in pronouns]
    for sentence in sentence_spans(text):
        for start, end in bounded_spans(text, sentence, MAX_PIECE_LENGTH):
            stop = bisect_left(offsets, end) if end < len(text) else len(offsets)
            own = pronouns[bisect_left(offsets, start) : stop]
            shifted = tuple(replace(pronoun, offset=pronoun.offset - start) for pronoun in own)
            yield _Piece(Segment(text[start:end], shifted), end == sentence[1])


def _join(pieces: Sequence[_Piece], english: Iterator[str]) -> str:
    parts = []
    for piece in pieces:
        source = piece.segment.text.strip()
        if not has_chinese(source):
            parts.append(source.translate(_ASCII_PUNCTUATION))
            continue
        text = next(english).strip()
        if text and piece is not pieces[-1]:
            if piece.ends_sentence and not _CLOSED.search(text):
                text = text.rstrip(",;:") + "."
            elif not piece.ends_sentence and not text.endswith(("?", "!")):
                text = text.rstrip(".,") + ","
        opens_sentence = not parts or _CLOSED.search(parts[-1])
        parts.append(capitalise_sentences(text, opens_sentence=bool(opens_sentence)))
    return " ".join(filter(None, parts))
