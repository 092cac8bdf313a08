"""Scores for a fixed list of classes, as the WMT16 pronoun task defines them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pronoun_mt.metrics import bootstrap
from pronoun_mt.metrics.bootstrap import Estimate
from pronoun_mt.metrics.rows import Row, precision_recall_f1
from pronoun_mt.version import __version__


@dataclass(frozen=True)
class ClassificationScore:
    accuracy: Estimate
    macro: Row  # the mean over all classes; one with no gold counts 0
    classes: dict[str, Row]
    confusion: dict[str, dict[str, int]]  # gold → output → count
    signature: str

    @property
    def correct(self) -> int:
        return sum(row[label] for label, row in self.confusion.items())

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": {
                **self.accuracy.to_json(),
                "correct": self.correct,
                "total": self.macro.gold,
            },
            "macro": self.macro.to_json(),
            "classes": {label: row.to_json() for label, row in self.classes.items()},
            "confusion": self.confusion,
            "signature": self.signature,
        }


def score_classes(pairs: Iterable[tuple[str, str]], classes: Sequence[str]) -> ClassificationScore:
    """Score (gold, output) pairs, of which there must be at least one. Each is resampled alone."""
    counts = Counter(pairs)
    confusion = np.array([[counts[gold, output] for output in classes] for gold in classes])
    accuracy, *rest = bootstrap.bootstrap(
        np.eye(confusion.size),
        lambda flat: _scores(flat.reshape(confusion.shape)),
        confusion.ravel(),
    )
    estimates, total = iter(rest), confusion.sum()
    macro, *rows = (
        Row(next(estimates), next(estimates), next(estimates), int(gold), int(output))
        for gold, output in [(total, total), *zip(confusion.sum(1), confusion.sum(0), strict=True)]
    )
    return ClassificationScore(
        accuracy,
        macro,
        dict(zip(classes, rows, strict=True)),
        {gold: {output: counts[gold, output] for output in classes} for gold in classes},
        f"classes:{','.join(classes)}|{bootstrap.SIGNATURE}|pronoun-mt:{__version__}",
    )


def macro_recall(gold: ArrayLike, output: ArrayLike, class_count: int) -> float:
    """From class indices, with no interval: for tuning."""
    confusion = np.zeros((class_count, class_count))
    np.add.at(confusion, (np.asarray(gold), np.asarray(output)), 1)
    return float(_scores(confusion)[2])


def _scores(confusion: NDArray[np.float64]) -> NDArray[np.float64]:
    """Accuracy, then P, R and F1 of the macro average and of each class."""
    each = precision_recall_f1(
        np.stack([confusion.sum(1), confusion.sum(0), confusion.diagonal()], 1)
    )
    return np.concatenate([[100 * confusion.trace() / confusion.sum()], each.mean(0), each.ravel()])
