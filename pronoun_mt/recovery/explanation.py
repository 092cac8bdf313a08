"""Why each pronoun was recovered: its rivals, and the words that its slot attended to."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.recovery.corrections import original_offsets, written_in
from pronoun_mt.recovery.decoding import describe_slot
from pronoun_mt.recovery.protocol import Attended
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.chunks import Chunk, Context, cut_chunks
from pronoun_mt.text.segment import Gap, Segment


class Explanation(NamedTuple):
    line: int  # this, and the lines of `window`, are indices into the text
    slot: Gap
    pronoun: str | None  # None where the model abstained
    window: list[Attended]


def explain(recoverer: Recoverer, lines: Sequence[Segment]) -> list[Explanation]:
    """One explanation for each pronoun or undecided slot that `recover` gives for `lines`."""
    first = next(cut_chunks(lines, Context()), None)
    return explain_chunk(recoverer, first._replace(lines=lines)) if first else []


def explain_chunk(recoverer: Recoverer, chunk: Chunk) -> list[Explanation]:
    """For the chunk's own lines. The text that they index starts with `chunk.before`."""
    text, first = [*chunk.before, *chunk.lines, *chunk.after], len(chunk.before)
    slots = recoverer.score(chunk)
    chosen: dict[tuple[int, int], str | None] = {}
    for line, result in enumerate(recoverer.decide(chunk, slots)):
        chosen |= {(line, gap.offset): None for gap in result.undecided}
        chosen |= {
            (line, pronoun.offset): pronoun.pronoun
            for pronoun in result.pronouns
            if pronoun.origin != "reviewer"
        }

    places = list(zip(slots.lines.tolist(), slots.offsets.tolist(), strict=True))
    wanted = (row for row, place in enumerate(places) if place in chosen)
    # Where a long line was cut, two slots share an offset. The likelier one gave the pronoun.
    rows = [
        max(twins, key=lambda row: slots.probabilities[row, 1:].max())
        for _, twins in itertools.groupby(wanted, places.__getitem__)
    ]
    explanations = []
    windows = recoverer.backend.attention(written_in(chunk), rows)
    for row, window in zip(rows, windows, strict=True):
        line, offset = places[row]
        labels = recoverer.labels_for(chunk, line)
        slot = describe_slot(offset, slots.probabilities[row].tolist(), labels)
        attended = (x._replace(line=first + x.line) for x in window)
        moved = [_moved_back(x, text[x.line]) for x in attended]
        explanations.append(Explanation(first + line, slot, chosen[line, offset], moved))
    return explanations


def _moved_back(row: Attended, line: Segment) -> Attended:
    """The backend read the line with its corrections written in."""
    if not line.pronouns:
        return row
    offsets = original_offsets(line)
    words = [(offsets[start], offsets[end], share) for start, end, share in row.words]
    return row._replace(span=(offsets[row.span[0]], offsets[row.span[1]]), words=words)
