"""sacreBLEU's BLEU and chrF, and pronoun scores, with intervals and paired differences."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from pronoun_mt.metrics import bootstrap
from pronoun_mt.metrics.rows import precision_recall_f1


class PronounCounts(NamedTuple):
    gold: int  # dropped pronouns in the source
    output: int  # English pronouns that no written Chinese one accounts for
    correct: int


class Measure(NamedTuple):
    statistics: NDArray[np.float64]  # a row for each line
    score: Callable[[NDArray[np.float64]], float]  # of their sum
    signature: str


class TranslationScore(NamedTuple):
    estimate: bootstrap.Estimate
    signature: str
    comparison: bootstrap.Comparison | None = None


def text_measures(references: Sequence[str], outputs: Sequence[str]) -> dict[str, Measure]:
    def measure(metric: Metric) -> Measure:
        # sacreBLEU has no public access to per-line statistics; a test compares with its score.
        return Measure(
            np.array(metric._extract_corpus_statistics(outputs, [references]), dtype=np.float64),
            lambda total: metric._compute_score_from_stats(total.tolist()).score,
            str(metric.get_signature()),
        )

    metrics = {"bleu": BLEU(), "bleu_lowercase": BLEU(lowercase=True), "chrf": CHRF()}
    return {name: measure(metric) for name, metric in metrics.items()}


def pronoun_measures(counts: Sequence[PronounCounts], signature: str) -> dict[str, Measure]:
    def measure(column: int) -> Measure:
        return Measure(
            np.array(counts, dtype=np.float64),
            lambda total: float(precision_recall_f1(total[None])[0, column]),
            signature,
        )

    return {"azpt": measure(1), "pronoun_precision": measure(0), "pronoun_f1": measure(2)}


def score_measures(
    measures: Mapping[str, Measure], baseline: Mapping[str, Measure] | None = None
) -> dict[str, TranslationScore]:
    return {
        name: TranslationScore(
            bootstrap.estimate(statistics, score),
            f"{signature}|{bootstrap.SIGNATURE}",
            bootstrap.compare(statistics, baseline[name].statistics, score) if baseline else None,
        )
        for name, (statistics, score, signature) in measures.items()
    }


def translation_record(scores: Mapping[str, TranslationScore]) -> dict[str, Any]:
    """As `--json` prints it."""
    record: dict[str, Any] = {}
    for name, (estimate, signature, comparison) in scores.items():
        record[name] = {**estimate.to_json(), "signature": signature}
        if comparison:
            record[name] |= {
                "baseline": round(comparison.baseline, 2),
                "difference": comparison.difference.to_json(),
                "p_value": round(comparison.p_value, 3),
            }
    return record
