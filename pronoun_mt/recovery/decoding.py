"""From each slot's probabilities to at most one pronoun, or to an abstention."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.recovery.protocol import NO_PRONOUN
from pronoun_mt.text.segment import Gap

_MISSING = 0.5  # a pronoun is missing where "none" is less likely than this
_DECISIVE_SHARE = 0.4  # of all pronouns' probability, which the best one must hold
_CANDIDATES, _MIN_PROBABILITY = 5, 0.01


class Candidates(NamedTuple):
    """Each slot's likeliest pronoun. All are [slots]."""

    labels: NDArray[np.int64]
    probabilities: NDArray[np.float32]  # 0 where another slot of the clause takes that pronoun
    is_missing: NDArray[np.bool_]  # some pronoun probably belongs here
    is_undecided: NDArray[np.bool_]  # and no candidate stands out


def best_candidates(probabilities: NDArray[np.float32], clauses: NDArray[np.int64]) -> Candidates:
    """`probabilities` and `clauses` are as in `Slots`."""
    pronouns = probabilities[:, 1:]
    labels, best = pronouns.argmax(1) + 1, pronouns.max(1)
    is_missing = probabilities[:, NO_PRONOUN] < _MISSING
    is_undecided = is_missing & (best < _DECISIVE_SHARE * pronouns.sum(1))

    # A model that is unsure whether a subject goes before or after an adverb backs both places.
    # So each pronoun keeps only its best slot in a clause.
    best_in_clause = np.zeros((clauses.max(initial=0) + 1, probabilities.shape[1]), best.dtype)
    np.maximum.at(best_in_clause, (clauses, labels), best)
    best[best < best_in_clause[clauses, labels]] = 0
    return Candidates(labels, best, is_missing, is_undecided)


def describe_slot(offset: int, probabilities: Sequence[float], labels: Sequence[str]) -> Gap:
    """One slot's likeliest pronouns."""
    ranked = sorted(zip(labels[1:], probabilities[1:], strict=True), key=lambda item: -item[1])
    likely = [item for item in ranked[1:_CANDIDATES] if item[1] >= _MIN_PROBABILITY]
    return Gap(offset, 1 - probabilities[NO_PRONOUN], (ranked[0], *likely))
