"""A review as the JSON that its page shows. Offsets count code points."""

from collections.abc import Sequence
from typing import Any

from pronoun_mt.cast.cast import Entry
from pronoun_mt.checking.findings import Finding
from pronoun_mt.checking.pairing import Pair
from pronoun_mt.review.casting import LETTERS
from pronoun_mt.review.rows import Row
from pronoun_mt.review.state import Review
from pronoun_mt.text.pronouns import ABSTRACT


def changes_since(review: Review, pairs: Sequence[Pair | None], revision: int) -> dict[str, Any]:
    """Hold `review.changed`."""
    rows = [(i, row, pairs[i]) for i, row in enumerate(review.rows) if not row.is_blank]
    return {
        "revision": review.revision,
        "rows": [
            _row(number, row, pair) | {"opens": number > 0 and review.rows[number - 1].is_blank}
            for number, row, pair in rows
            if pair and review.revisions[number] > revision
        ],
        "total": len(rows),
        "left": review.left,
        "pending": sum(row.is_pending for _, row, _ in rows),
        "failed": sum(bool(row.failure) for _, row, _ in rows),
        "saved": review.is_saved,
        "canUndo": review.can_undo,
        "cast": list(map(entry_view, review.cast.entries)),
    }


def entry_view(entry: Entry) -> dict[str, Any]:
    return {"name": entry.name, "gender": LETTERS[entry.gender], "english": entry.english or ""}


def _row(number: int, row: Row, pair: Pair) -> dict[str, Any]:
    chips = [
        {
            "offset": pronoun.offset,
            "pronoun": pronoun.pronoun,
            "origin": pronoun.origin,
            "probability": pronoun.probability and round(pronoun.probability, 2),
            "unsure": row.is_unsure_of(pronoun),
        }
        for pronoun in row.line.pronouns
        if pronoun.pronoun not in ABSTRACT
    ]
    chips += ({"offset": gap.offset, "origin": "gap", "unsure": True} for gap in row.line.undecided)
    best = (row.slot_at(offset) for offset in {slot.offset for slot in row.slots})
    return {
        "id": number,
        "place": _place(pair),
        "speaker": row.line.speaker,
        "text": row.line.text,
        "chips": sorted(chips, key=lambda chip: chip["offset"] or 0),
        "rivals": {x.offset: [(name, round(p, 2)) for name, p in x.candidates] for x in best if x},
        "english": row.english,
        "author": row.author,
        "findings": list(map(_finding, row.findings)),
        "warnings": [x for x in row.warnings if not any(_repeats(x, y) for y in row.findings)],
        "failure": row.failure,
        "hasRoom": row.has_room,
        "doubtful": row.is_doubtful,
        "done": row.is_done,
        "pending": row.is_pending,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return finding.record() | {"end": finding.offset + len(finding.old)}


def _repeats(warning: str, finding: Finding) -> bool:
    return finding.kind != "pronoun" and finding.new in warning


def _place(pair: Pair) -> str:
    """Its time, or else its line."""
    part = pair.chinese[0]
    if part.spoken.times is None:
        return str(part.line)
    minutes, seconds = divmod(int(max(part.spoken.times[0], 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
