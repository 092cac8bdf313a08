"""A person's own pronouns: a backend reads them as written words, and they are never replaced."""

import itertools
from collections.abc import Sequence

import numpy as np

from pronoun_mt.recovery.protocol import Slots
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.pronouns import ABSTRACT
from pronoun_mt.text.segment import Pronoun, Segment


def corrections_of(line: Segment) -> list[Pronoun]:
    return [pronoun for pronoun in line.pronouns if pronoun.origin == "reviewer"]


def written_in(chunk: Chunk) -> Chunk:
    """The chunk with the corrections as part of its text, and no other pronouns."""

    def written(lines: Sequence[Segment]) -> list[Segment]:
        return [
            Segment(Segment(x.text, tuple(corrections_of(x))).recovered, speaker=x.speaker)
            if x.pronouns
            else x
            for x in lines
        ]

    return Chunk(
        written(chunk.before), written(chunk.lines), written(chunk.after), chunk.traditional
    )


def original_offsets(line: Segment) -> list[int]:
    """For each offset in the line as `written_in` gives it, the one in its own text."""
    offsets: list[int] = []
    position = 0
    for pronoun in corrections_of(line):
        length = 0 if pronoun.pronoun in ABSTRACT else len(pronoun.pronoun)
        offsets += itertools.chain(range(position, pronoun.offset), [pronoun.offset] * length)
        position = pronoun.offset
    return [*offsets, *range(position, max(len(line.text), position) + 1)]


def moved_back(slots: Slots, chunk: Chunk) -> Slots:
    """From slots of `written_in(chunk)` to `chunk`'s. Those beside a correction get no pronoun."""
    corrected = [number for number, x in enumerate(chunk.lines) if x.pronouns and corrections_of(x)]
    if not corrected:
        return slots
    offsets, probabilities = slots.offsets.copy(), slots.probabilities.copy()
    for number in corrected:
        line = chunk.lines[number]
        rows = np.arange(*slots.lines.searchsorted([number, number + 1]))
        offsets[rows] = np.take(original_offsets(line), offsets[rows])
        taken = np.isin(offsets[rows], [pronoun.offset for pronoun in corrections_of(line)])
        probabilities[rows[taken]] = np.eye(probabilities.shape[1])[0]
    return slots._replace(offsets=offsets, probabilities=probabilities)
