"""The backend around a model that sees one sentence at a time: shield, cut, translate, join."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.segment import Segment, has_chinese
from pronoun_mt.translation.cutting import Mark, Piece, cut, whole
from pronoun_mt.translation.joining import (
    Translated,
    join,
    revealed,
    with_english_punctuation,
    with_english_stops,
)
from pronoun_mt.translation.obedience import lost_pronouns
from pronoun_mt.translation.protocol import Reply, Request
from pronoun_mt.translation.shields.protected import Protected, find_protected
from pronoun_mt.translation.shields.stand_ins import HIDDEN, Disguised, disguise, marked
from pronoun_mt.translation.shields.ways import FOR_OTHERS, Way
from pronoun_mt.translation.verification import losses

_LONGEST_CLAUSE = 120  # characters, when a model that takes whole lines has to be given less


class SentenceModel(Protocol):
    @property
    def piece_length(self) -> int | None:
        """The most characters to give it at once, or None for whole lines."""

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        """One line of English for each piece of Chinese, given with its pronouns."""


class _Line(NamedTuple):
    segment: Segment
    protected: Sequence[Protected]


class _Attempt(NamedTuple):
    english: str
    misplaced: Sequence[str]  # what the model left out, which was put at its piece's end
    faults: tuple[int, int]  # in what is protected, which comes first, and in tagged pronouns


@dataclass(frozen=True)
class BySentence:
    model: SentenceModel
    recovery_threshold: float | None = None
    ways: Sequence[Way] = FOR_OTHERS

    def translate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        """All requests go to the model together, so that it can fill its batches."""
        lines = [
            _Line(segment, find_protected(segment.text, cast))
            for request in requests
            for cast in [Cast(tuple(request.glossary))]
            for segment in request.segments
        ]
        best = self._attempt(lines, self.ways[0])
        for way in self.ways[1:]:
            failed = [index for index, attempt in enumerate(best) if any(attempt.faults)]
            again = self._attempt([lines[index] for index in failed], way)
            for index, attempt in zip(failed, again, strict=True):
                best[index] = min(best[index], attempt, key=lambda x: x.faults)
        replies = (Reply(x.english, tuple(map(_misplacement, x.misplaced))) for x in best)
        return [list(itertools.islice(replies, len(request.segments))) for request in requests]

    def _attempt(self, lines: Sequence[_Line], way: Way) -> list[_Attempt]:
        limit = self.model.piece_length or (_LONGEST_CLAUSE if way.stand_ins else None)
        parts: list[list[Piece | Mark]] = [
            list(cut(*line, way, limit)) if limit else [whole(*line, way)] for line in lines
        ]
        pieces = [part for own in parts for part in own if isinstance(part, Piece)]
        results = iter(self._translate(pieces, way, is_cut=bool(limit)))
        attempts = []
        for line, own in zip(lines, parts, strict=True):
            done: list[Translated | Mark] = []
            misplaced: list[str] = []
            for part in own:
                translated, left_out = (part, []) if isinstance(part, Mark) else next(results)
                done.append(translated)
                misplaced += left_out
            english = join(done) if limit else _untouched(done)
            lost = losses(line.segment.text, line.protected, english)
            # A program breaks without its placeholder, so one out of place is the lesser fault.
            faults = len(misplaced) + sum(2 if x.kind == "placeholder" else 1 for x in lost)
            ignored = len(lost_pronouns(line.segment, english))
            attempts.append(_Attempt(english, misplaced, (faults, ignored)))
        return attempts

    def _translate(
        self, pieces: Sequence[Piece], way: Way, is_cut: bool
    ) -> list[tuple[Translated, list[str]]]:
        """A piece that is only a name or a number needs no model."""
        is_needed = [has_chinese(piece.segment.text) for piece in pieces]
        disguised = [
            disguise(x.segment, x.hidden, way) for x in itertools.compress(pieces, is_needed)
        ]
        english = self.model.translate([x.segment for x in disguised]) if disguised else []
        outputs = zip(english, disguised, strict=True)
        return [
            _restored(piece, *next(outputs), way, is_cut) if needed else (_copied(piece), [])
            for piece, needed in zip(pieces, is_needed, strict=True)
        ]


def _untouched(parts: Sequence[Translated | Mark]) -> str:
    return "".join(revealed(x.english, x.hidden) for x in parts if isinstance(x, Translated))


def _copied(piece: Piece) -> Translated:
    text = piece.segment.text.replace(HIDDEN * 2, f"{HIDDEN} {HIDDEN}")
    text = with_english_punctuation(text.replace(HIDDEN, "ǅ")).replace("ǅ", HIDDEN)
    return Translated(piece, text.strip(), piece.hidden)


def _restored(
    piece: Piece, english: str, disguised: Disguised, way: Way, is_cut: bool
) -> tuple[Translated, list[str]]:
    """The piece's translation, and what the model left out of it."""
    if not has_chinese(english):
        english = with_english_punctuation(english) if is_cut else with_english_stops(english)
    if is_cut:
        english = " ".join(english.split())
        if english.count('"') % 2:
            english = english.replace('"', "")
    english, present = marked(english, disguised, way)
    left_out = [item for item in disguised.meanings.values() if item not in present]
    if left_out:
        body = english.rstrip(".,?!;: ")
        english = " ".join([body, *HIDDEN * len(left_out)]).lstrip() + english[len(body) :]
    return Translated(piece, english, [*present, *left_out]), [x.english for x in left_out]


def _misplacement(english: str) -> str:
    return f"the translator left out {english}, which was put at the end of its clause"
