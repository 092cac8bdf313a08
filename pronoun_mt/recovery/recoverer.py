"""`Recoverer`: deciding, above any backend, which pronouns to insert."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pronoun_mt.cast import tracking
from pronoun_mt.cast.cast import Cast
from pronoun_mt.cast.reading import read_cast
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.corrections import corrections_of, moved_back, written_in
from pronoun_mt.recovery.decoding import best_candidates, describe_slot
from pronoun_mt.recovery.protocol import RecoverySpec, Slots
from pronoun_mt.recovery.shifting import shifted
from pronoun_mt.recovery.specs import parse_recoverer
from pronoun_mt.text.chunks import CHUNK_LINES, Chunk, cut_chunks
from pronoun_mt.text.script import is_traditional, traditional_pronoun
from pronoun_mt.text.segment import Gap, Pronoun, Segment, as_segments, each_segment, has_chinese


class Recoverer:
    """Finds the pronouns that a Chinese conversation leaves out. Make one with `load`."""

    def __init__(
        self,
        spec: RecoverySpec,
        device: str = "auto",
        threshold: float | None = None,
        batch_size: int = CHUNK_LINES,
        for_translation: bool = False,
        cast: Cast | None = None,
    ) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"the threshold must be above 0 and at most 1, not {threshold}")
        if batch_size < 1:
            raise InputError(f"the batch size must be at least 1, not {batch_size}")
        self.backend, self.cast = spec.load(device), cast or Cast()
        self.context = spec.context.widened(tracking.CONTEXT)
        usual = self.backend.thresholds
        self.threshold = threshold or (usual.translation if for_translation else usual.recovery)
        self._abstains = threshold is None and usual.calibrated
        self._batch_size = batch_size

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        device: str = "auto",
        threshold: float | None = None,
        batch_size: int = CHUNK_LINES,
        for_translation: bool = False,
        cast: str | Path | None = None,
    ) -> "Recoverer":
        """Load a recovery model.

        Args:
            model: A bundle's folder or a built-in name. The default is `zh-recovery`.
            device: `auto`, `cpu`, `cuda` or `cuda:N`.
            threshold: The probability that a pronoun needs. Without one, the model's own is used,
                and a slot whose candidates are close stays empty and is listed as `undecided`.
            batch_size: How many lines are read at a time. It doesn't change the results.
            for_translation: Use the model's stricter threshold, as a translator follows a wrong
                pronoun and often guesses a missing one.
            cast: A file of names and genders.
        """
        people = read_cast(Path(cast)) if cast else None
        return cls(parse_recoverer(model), device, threshold, batch_size, for_translation, people)

    def recover(
        self, lines: Iterable[str | Segment], speakers: Iterable[str | None] | None = None
    ) -> list[Segment]:
        """Give one result for each line.

        Args:
            lines: The utterances, in order. A blank or `[doc]` line ends a document. A
                `Segment` keeps its pronouns that have no probability, which count as corrections.
            speakers: One name, or None, for each line.
        """
        return list(self.stream(as_segments(lines, speakers)))

    def stream(self, lines: Iterable[str | Segment]) -> Iterator[Segment]:
        """Like `recover`, but it reads only about one batch ahead of what it yields."""
        chunks = cut_chunks(each_segment(lines), self.context, self._batch_size)
        return (line for chunk in chunks for line in self.decide(chunk, self.score(chunk)))

    def score(self, chunk: Chunk) -> Slots:
        """The first half of the work on a chunk. This and `decide` are internal to pronoun-mt."""
        written = written_in(chunk)
        slots = self.backend.score(written)
        slots = shifted(slots, written, self.cast, self.backend.labels)
        return moved_back(slots, chunk)

    def decide(self, chunk: Chunk, slots: Slots) -> list[Segment]:
        """The chunk's lines, with the pronouns that are likely enough, and the undecided slots."""
        best = best_candidates(slots.probabilities, slots.clauses)
        inserted = best.probabilities >= self.threshold
        if self._abstains:
            inserted &= ~best.is_undecided
        undecided = best.is_missing & ~inserted & (best.probabilities > 0)

        pronouns: list[list[Pronoun]] = list(map(corrections_of, chunk.lines))
        gaps: list[list[Gap]] = [[] for _ in chunk.lines]
        names: dict[int, Sequence[str]] = {}
        for slot in np.flatnonzero(inserted | undecided).tolist():
            line, offset = int(slots.lines[slot]), int(slots.offsets[slot])
            if not has_chinese(chunk.lines[line].text):
                continue
            if line not in names:
                names[line] = self.labels_for(chunk, line)
            if inserted[slot]:
                label, probability = best.labels[slot], float(best.probabilities[slot])
                by_cast = not self._stands_unshifted(slots, slot, label)
                pronouns[line].append(
                    Pronoun(offset, names[line][label], probability, by_cast=by_cast)
                )
            else:
                probabilities = slots.probabilities[slot].tolist()
                gaps[line].append(describe_slot(offset, probabilities, names[line]))
        return [
            Segment(line.text, tuple(found), line.speaker, tuple(open_slots))
            for line, found, open_slots in zip(chunk.lines, pronouns, gaps, strict=True)
        ]

    def _stands_unshifted(self, slots: Slots, slot: int, label: int) -> bool:
        own = (slots.probabilities if slots.unshifted is None else slots.unshifted)[slot]
        return bool(own[label] >= max(self.threshold, own[1:].max()))

    def labels_for(self, chunk: Chunk, line: int) -> Sequence[str]:
        """The backend's labels, in the script of one of the chunk's lines."""
        if chunk.traditional or is_traditional([chunk.lines[line].text]):
            return [traditional_pronoun(label) for label in self.backend.labels]
        return self.backend.labels
