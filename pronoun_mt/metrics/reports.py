"""Scores as the records that `--json` prints and the API returns."""

from collections.abc import Mapping
from typing import Any

from pronoun_mt.metrics.classification import ClassificationScore, score_classes
from pronoun_mt.prediction.classes import CLASSES

Slots = list[tuple[str, tuple[str, str]]]


def translation_record(scores: Mapping[str, Any]) -> dict[str, Any]:
    record = {}
    for name, (estimate, signature, comparison) in scores.items():
        record[name] = {**estimate.to_json(), "signature": signature}
        if comparison:
            record[name] |= {
                "baseline": round(comparison.baseline, 2),
                "difference": comparison.difference.to_json(),
                "p_value": round(comparison.p_value, 3),
            }
    return record


def score_slots(slots: Slots, pair: str) -> tuple[ClassificationScore, ClassificationScore | None]:
    """On all slots, and on those that translate "it"."""
    it_slots = [classes for pronoun, classes in slots if pronoun == "it"]
    everything = score_classes((classes for _, classes in slots), CLASSES[pair])
    return everything, score_classes(it_slots, CLASSES[pair]) if it_slots else None


def prediction_record(
    score: ClassificationScore, it_only: ClassificationScore | None
) -> dict[str, Any]:
    return score.to_json() | ({"it": it_only.to_json()} if it_only else {})
