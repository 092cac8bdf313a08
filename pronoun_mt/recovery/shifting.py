"""Moving a backend's probabilities towards the person who is being talked about."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.cast.cast import HE, SHE, Cast, is_word
from pronoun_mt.cast.tracking import Focus, track
from pronoun_mt.recovery.protocol import NO_PRONOUN, Slots
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.pronouns import CONCRETE, PERSONAL
from pronoun_mt.text.script import simplify

_THIRD = [PERSONAL.index(HE), PERSONAL.index(SHE)]
_CLOSED = re.compile(r"(?P<verb>[\u4e00-\u9fff])[了一](?P=verb)|自己的")
# In an account, how much of each person's probability goes to the topic. 它 and 他们 keep more.
_TO_THE_TOPIC = np.array([0.7 if x[0] == "它" or x[1:] == "们" else 0.9 for x in PERSONAL])
# Where it needs a subject, the odds that one is missing are raised so much, up to a probability.
_SUBJECT_ODDS, _SUBJECT_ODDS_WITH_CAST, _SUBJECT_LIMIT = 20, 200, 0.8
_TO_THE_CAST = 0.9 * np.isin(PERSONAL, (HE, SHE))


def shifted(slots: Slots, chunk: Chunk, cast: Cast, labels: Sequence[str]) -> Slots:
    """A model that lacks any of the twenty pronouns is left as it is."""
    if not set(CONCRETE) <= set(labels):
        return slots
    columns = np.array([labels.index(word) for word in CONCRETE]).reshape(2, len(PERSONAL))
    probabilities = slots.probabilities.copy()
    opens_clause = np.zeros(len(slots.lines), bool)
    line_starts = slots.lines.searchsorted(np.arange(len(chunk.lines) + 1))

    def rows_in(line: int, first: int, last: int) -> slice:
        start, end = line_starts[line : line + 2]
        return slice(*start + slots.offsets[start:end].searchsorted([first, last + 1]))

    for focus in track(chunk, cast):
        clause = focus.clause
        rows = rows_in(focus.line, clause.start, clause.end - clause.reports)
        _shift_clause(probabilities[rows], slots.offsets[rows] <= clause.predicate, focus, columns)
        if focus.needs_subject:
            # 她说她很累 repeats a pronoun, which the backend counts once for the whole clause.
            opens_clause[rows][:1] = True
    for number, line in enumerate(chunk.lines):
        for first, last in _closed_spans(line.text):
            probabilities[rows_in(number, first, last)] = np.eye(len(labels))[NO_PRONOUN]
    clauses = slots.clauses + opens_clause.cumsum()
    return Slots(slots.lines, slots.offsets, clauses, probabilities, unshifted=slots.probabilities)


def _closed_spans(text: str) -> Iterator[tuple[int, int]]:
    """The first and last offsets of each stretch where no pronoun can stand."""
    for match in _CLOSED.finditer(text):
        if match["verb"]:
            # 挠了挠头 is the one verb 挠头, done briefly.
            compound = simplify(text[match.end() - 1 : match.end() + 1])
            has_object = len(compound) == 2 and is_word(compound)
            yield match.start() + 1, match.end() if has_object else match.end() - 1
        else:
            yield match.end() - 1, match.end()


def _shift_clause(
    rows: NDArray[np.float32],
    is_subject: NDArray[np.bool_],
    focus: Focus,
    columns: NDArray[np.int64],
) -> None:
    """`rows` is [slots, labels], and is changed. `columns` is [plain or possessive, persons]."""
    persons = rows[:, columns]  # [slots, 2, persons]
    if focus.needs_subject and is_subject.any():
        best = (persons[:, 0].sum(1) * is_subject).argmax()
        none = rows[best, NO_PRONOUN]
        odds = _SUBJECT_ODDS_WITH_CAST if focus.cast_gender else _SUBJECT_ODDS
        added = max(none - max(none / (none + odds * (1 - none)), 1 - _SUBJECT_LIMIT), 0)
        rows[best, NO_PRONOUN] -= added
        persons[best, 0, _THIRD] += added * _genders(persons[best, 0], focus.gender)
    if focus.is_account:
        moved = persons * _TO_THE_TOPIC
        moved[~is_subject, 0] = 0  # a plain pronoun after the verb is its object, and someone else
        _move(persons, moved, focus.gender)
    if focus.cast_gender:
        _move(persons, persons * _TO_THE_CAST, focus.cast_gender)
    rows[:, columns] = persons


def _move(persons: NDArray[np.float32], moved: NDArray[np.floating], gender: str | None) -> None:
    genders = _genders(persons, gender)
    persons -= moved
    persons[..., _THIRD] += moved.sum(-1, keepdims=True) * genders


def _genders(persons: NDArray[np.float32], gender: str | None) -> NDArray[np.floating]:
    """The shares of 他 and 她. Where the gender isn't known, they are the backend's."""
    if gender:
        return np.array([gender == HE, gender == SHE], np.float32)
    third = persons[..., _THIRD] + 1e-9
    return np.asarray(third / third.sum(-1, keepdims=True))
