"""sacreBLEU's BLEU and chrF, with intervals."""

from collections.abc import Sequence
from typing import NamedTuple

from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from pronoun_mt.metrics import bootstrap


class TranslationScore(NamedTuple):
    estimate: bootstrap.Estimate
    signature: str


def score_translation(
    references: Sequence[str], outputs: Sequence[str]
) -> dict[str, TranslationScore]:
    metrics = {"bleu": BLEU(), "bleu_lowercase": BLEU(lowercase=True), "chrf": CHRF()}
    return {name: _score(metric, references, outputs) for name, metric in metrics.items()}


def _score(metric: Metric, references: Sequence[str], outputs: Sequence[str]) -> TranslationScore:
    # sacreBLEU has no public access to per-line statistics; a test compares with its public score.
    statistics = metric._extract_corpus_statistics(outputs, [references])
    (estimate,) = bootstrap.bootstrap(
        statistics, lambda total: [metric._compute_score_from_stats(total.tolist()).score]
    )
    return TranslationScore(estimate, f"{metric.get_signature()}|{bootstrap.SIGNATURE}")
