"""Starting a review, or taking up the stored one, whatever has changed since it stopped."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.pairing import Pair, in_documents, read_translation
from pronoun_mt.documents.blocks import BOUNDARY
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.sides import Side
from pronoun_mt.errors import InputError
from pronoun_mt.review.casting import stored_cast
from pronoun_mt.review.rows import Row
from pronoun_mt.review.store import Store
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.text.tagged import format_tagged

# The page holds every row.
MAX_ROWS, MAX_CHARACTERS = 20_000, 1_000_000


class Inputs(NamedTuple):
    chinese: Side
    english: Side | None
    pairs: Sequence[Pair | None]  # one for each row, and None where a document opens

    def rows(self) -> list[Row]:
        """As they are before any model has run."""
        return [self._row(pair) if pair else Row(BOUNDARY, is_pending=False) for pair in self.pairs]

    def _row(self, pair: Pair) -> Row:
        line, given = pair.segment, pair.translation
        has_room = self.english is None or bool(pair.english)
        is_given = bool(given.strip()) or not has_room
        source = repr((format_tagged(line), line.speaker, given, has_room))
        row = Row(line, source, given, has_room=has_room)
        if not has_chinese(line.text):
            english = given if self.english else line.text
            return replace(row, english=english, author="file", is_pending=False)
        return replace(row, author="file" if is_given else "translator")


def read_inputs(
    chinese: Path, english: Path | None, reading: Reading, english_column: str | None
) -> Inputs:
    side = Side(chinese, reading)
    if len(side.parts) > MAX_ROWS or sum(len(x.text) for x in side.parts) > MAX_CHARACTERS:
        raise InputError(
            f"{side.name} is too long for one page: review takes up to {MAX_ROWS:,} utterances "
            f"and {MAX_CHARACTERS:,} characters"
        )
    is_bilingual = 2 * sum(side.blocks[x.block].has_english for x in side.parts) > len(side.parts)
    if english or english_column or is_bilingual:
        both = read_translation(chinese, english or chinese, reading, english_column)
        inputs = Inputs(both.chinese, both.english, [x for x, _ in in_documents(both.pairs)])
    else:
        inputs = Inputs(side, None, [x for x, _ in in_documents(Pair([x]) for x in side.parts)])
    if not any(has_chinese(part.text) for part in side.parts):
        raise InputError(f"{side.name} has no Chinese to review")
    return inputs


def prepare_store(store: Store, inputs: Inputs, cast: Cast | None, models: str) -> list[str]:
    """Make the store fit the inputs, and give what the user should be told about that.

    Args:
        store: A new one, or that of an earlier run.
        inputs: The files as they are now.
        cast: From `--cast`. Only what has changed in it since the last run replaces the page's.
        models: Their fingerprint.
    """
    stored, settings = store.read()
    rows, notices = inputs.rows(), []
    people, earlier = (stored_cast(settings.get(name, ())) for name in ("cast", "cast_file"))
    is_same_input = [row.source for row in rows] == [row.source for row in stored]
    if is_same_input:
        rows = stored
    elif stored:
        rows, lost = _carried_over(stored, rows)
        kept = f"Your work on {lost:,} changed line(s) is only" if lost else "The old review is"
        notices.append(
            "The input has changed since this review began. Lines that are the same keep "
            f"your work. {kept} in {store.back_up()}."
        )
    is_new_cast = cast is not None and cast != earlier
    if cast is not None and is_new_cast:
        people = _merged(people, earlier, cast)
        notices += ["The cast file has changed, and its changes are taken in."] * bool(stored)
    is_new_model = settings.get("models", models) != models
    if is_new_model:
        rows = [row if row.keeps_pronouns else replace(row, translated_from="") for row in rows]
        notices.append("The models have changed, so the lines that you haven't touched are redone.")

    is_stale = is_new_cast or is_new_model or not is_same_input
    rows = [
        replace(row, failure="", is_pending=True)
        if row.failure or (is_stale and has_chinese(row.line.text))
        else row
        for row in rows
    ]
    changed = {i: row for i, row in enumerate(rows) if not is_same_input or row is not stored[i]}
    with store.transaction():
        if not is_same_input:
            store.clear()
        store.write(
            changed,
            {
                "cast": people.entries,
                "cast_file": (cast or earlier).entries,
                "models": models,
                "is_saved": settings.get("is_saved", False) and is_same_input,
            },
        )
    return notices


def _carried_over(stored: Sequence[Row], fresh: Sequence[Row]) -> tuple[list[Row], int]:
    """The fresh rows, or their stored twins. And how many that a person worked on have none."""
    twins: dict[int, Row] = {}
    unused = dict(enumerate(stored))
    # A line that recurs goes first to the twin with the same neighbours.
    for reach in (2, 1, 0):
        waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for number in unused:
            waiting[_surroundings(stored, number, reach)].append(number)
        for number in range(len(fresh)):
            if number not in twins and (same := waiting[_surroundings(fresh, number, reach)]):
                twins[number] = unused.pop(same.popleft())
    lost = sum(row.keeps_pronouns for row in unused.values())
    return [twins.get(number, row) for number, row in enumerate(fresh)], lost


def _surroundings(rows: Sequence[Row], number: int, reach: int) -> tuple[str, ...]:
    around = range(number - reach, number + reach + 1)
    return tuple(rows[other].source if 0 <= other < len(rows) else "" for other in around)


def _merged(ours: Cast, earlier: Cast, now: Cast) -> Cast:
    """Ours, with what was removed from the file, added to it or changed in it."""
    removed = earlier.by_name.keys() - now.by_name.keys()
    kept = {entry.name: entry for entry in ours.entries if entry.name not in removed}
    changed = {x.name: x for x in now.entries if earlier.by_name.get(x.name) != x}
    return Cast(tuple((kept | changed).values()))
