"""A row of a score table: precision, recall and F1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.metrics.bootstrap import Estimate


@dataclass(frozen=True)
class Row:
    precision: Estimate
    recall: Estimate
    f1: Estimate
    gold: int
    output: int

    def to_json(self) -> dict[str, Any]:
        return {
            "precision": self.precision.to_json(),
            "recall": self.recall.to_json(),
            "f1": self.f1.to_json(),
            "gold": self.gold,
            "output": self.output,
        }


def precision_recall_f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Percentages, from rows of gold, output and correct counts. Nothing over nothing is 0."""
    gold, output, correct = counts.T
    denominators = np.stack([output, gold, (gold + output) / 2], axis=1)
    return np.asarray(100 * correct[:, None] / np.maximum(denominators, 0.5))
