"""Why each pronoun was recovered: its rivals, and the words that its slot attended to."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.recovery.corrections import original_offsets, written_in
from pronoun_mt.recovery.decoding import describe_slot
from pronoun_mt.recovery.protocol import Attended
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.chunks import Context, cut_chunks
from pronoun_mt.text.segment import Gap, Segment


class Explanation(NamedTuple):
    line: int  # this, and the lines of `window`, are indices into the text
    slot: Gap
    pronoun: str | None  # None where the model abstained
    window: list[Attended]


def explain(recoverer: Recoverer, lines: Sequence[Segment]) -> list[Explanation]:
    """One explanation for each pronoun or undecided slot that `recover` gives for `lines`."""
    first = next(cut_chunks(lines, Context()), None)
    if first is None:
        return []
    chunk = first._replace(lines=lines)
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
        explanations.append(
            Explanation(
                line, slot, chosen[line, offset], [_moved_back(x, lines[x.line]) for x in window]
            )
        )
    return explanations


def _moved_back(row: Attended, line: Segment) -> Attended:
    """The backend read the line with its corrections written in."""
    if not line.pronouns:
        return row
    offsets = original_offsets(line)
    words = [(offsets[start], offsets[end], share) for start, end, share in row.words]
    return row._replace(span=(offsets[row.span[0]], offsets[row.span[1]]), words=words)
