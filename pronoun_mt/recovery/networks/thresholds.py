"""The threshold sweep, for choosing a checkpoint and for choosing a bundle's thresholds."""

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.recovery.decoding import Candidates
from pronoun_mt.recovery.networks.vocabulary import UNLABELLED
from pronoun_mt.recovery.protocol import NO_PRONOUN

# Pronouns are rare, so the best F-score lies well below the arg-max. Each of these is tried.
THRESHOLDS = [step / 50 for step in range(3, 26)]
_NEIGHBOURS = 2  # on each side


def sweep(best: Candidates, target: NDArray[np.int64], abstains: bool) -> NDArray[np.int64]:
    """[thresholds, 3]: gold, output and correct pronouns. Counts add up over batches."""
    allowed = (target != UNLABELLED) & ~(best.is_undecided & abstains)
    levels = np.array(THRESHOLDS, np.float32)[:, None]
    chosen = allowed & (best.probabilities >= levels)  # [thresholds, slots]
    correct = chosen & (best.labels == target)
    gold = np.full(len(THRESHOLDS), (target > NO_PRONOUN).sum())
    return np.stack([gold, chosen.sum(1), correct.sum(1)], 1)


def best_threshold(counts: NDArray[np.int64], beta: float = 1) -> tuple[float, float]:
    """The threshold with the best F-beta in a sweep's counts, and that score."""
    gold, output, correct = counts.T
    scores = 100 * (1 + beta**2) * correct / np.maximum(beta**2 * gold + output, 1)

    def merit(index: int) -> tuple[float, int]:
        # The curve is ragged on a few hundred pronouns, so a threshold is judged with its
        # neighbours. Of equals, the higher and more cautious one wins.
        nearby = scores[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        return round(float(nearby.mean()), 3), index

    index = max(range(len(THRESHOLDS)), key=merit)
    return THRESHOLDS[index], float(scores[index])
