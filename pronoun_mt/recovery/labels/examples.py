"""What the encoder trains on: a window of lines, less some of its written pronouns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.recovery.labels.deletion import COMMON, COMMON_FACTOR
from pronoun_mt.recovery.labels.stored_text import Line
from pronoun_mt.recovery.networks.encoder.network import NOTHING, PLAIN, POSSESSIVE
from pronoun_mt.recovery.networks.encoder.windows import Tokeniser, Window
from pronoun_mt.recovery.networks.vocabulary import UNLABELLED
from pronoun_mt.text.pronouns import CONCRETE, PERSONAL
from pronoun_mt.text.segment import Pronoun, Segment, substitute
from pronoun_mt.text.segmentation import segment

_WRITTEN = "written"  # the role of a pronoun that was taken out
# Where written pronouns are all that a window teaches, or masks keep their places, more can go.
_BOLDER = 2


class Example(NamedTuple):
    window: Window
    form: NDArray[np.int64]  # for each slot
    person: NDArray[np.int64]
    was_written: NDArray[np.bool_]


class _Target(NamedTuple):
    form: int
    person: int
    was_written: bool
    teaches_where: bool


def make_example(
    lines: Sequence[Line],
    tokeniser: Tokeniser,
    deletion: float,
    masking: float,
    rng: np.random.Generator,
) -> Example:
    """`deletion` is the share of written pronouns to take out.

    `masking` is the chance that the window shows its pronouns' places, and asks only who they are.
    """
    has_masks = rng.random() < masking
    thinned = []
    for line in lines:
        is_bolder = has_masks or not line.is_labelled
        thinned.append(_take_out(line.segment, deletion * (_BOLDER if is_bolder else 1), rng))
    by_line = tokeniser.pieces(thinned)
    targets = []
    for line, text, pieces in zip(lines, thinned, by_line, strict=True):
        pronouns = {pronoun.offset: pronoun for pronoun in text.pronouns}
        offsets = (offset for piece in pieces for offset in piece.words.offsets)
        targets += [_target(pronouns.pop(offset, None), line.is_labelled) for offset in offsets]
    form, person, was_written, teaches_where = np.array(targets).T
    pieces = [piece for line_pieces in by_line for piece in line_pieces]
    window = tokeniser.window(pieces, range(len(pieces)))

    chosen = np.flatnonzero(person != UNLABELLED)[: window.room_for_masks]
    if has_masks and len(chosen):
        window = tokeniser.with_masks(window, chosen, form[chosen] == POSSESSIVE)
        unasked = np.full(len(chosen), UNLABELLED)
        return Example(window, unasked, person[chosen], was_written[chosen] > 0)
    return Example(window, np.where(teaches_where, form, UNLABELLED), person, was_written > 0)


def _target(pronoun: Pronoun | None, is_labelled: bool) -> _Target:
    if pronoun is None or pronoun.pronoun not in CONCRETE:
        return _Target(NOTHING, UNLABELLED, False, is_labelled and pronoun is None)
    form = POSSESSIVE if pronoun.pronoun.endswith("的") else PLAIN
    person = PERSONAL.index(pronoun.pronoun.removesuffix("的"))
    # A pronoun that a writer kept says nothing of where one is dropped.
    was_written = pronoun.role == _WRITTEN
    return _Target(form, person, was_written, is_labelled and not was_written)


def _take_out(line: Segment, rate: float, rng: np.random.Generator) -> Segment:
    """The line without some of its written pronouns, which become labels."""
    words, offsets = segment(line.text)
    taken = {pronoun.offset for pronoun in line.pronouns}
    labels, edits = [], []
    for index, word in enumerate(words):
        chance = rate * (COMMON_FACTOR if word in COMMON else 1)
        if word not in PERSONAL or rng.random() >= chance:
            continue
        label = word + "的" * (words[index + 1 : index + 2] == ["的"])
        start, end = offsets[index], offsets[index] + len(label)
        # Two labels can't share a slot, and a line can't be left empty.
        if taken.isdisjoint(range(start, end + 1)) and len(words) > 2:
            taken.update((start, end))
            labels.append(Pronoun(start, label, role=_WRITTEN))
            edits.append((start, end, ""))
    pronouns = sorted([*line.pronouns, *labels], key=lambda pronoun: pronoun.offset)
    return substitute(Segment(line.text, tuple(pronouns), line.speaker), edits)
