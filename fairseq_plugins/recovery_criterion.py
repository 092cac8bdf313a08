"""Equation 11's cross-entropy, and the F-score that chooses the best checkpoint."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor

from pronoun_mt.recovery.decoding import candidates
from pronoun_mt.recovery.networks.calibration import THRESHOLDS
from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.recovery.networks.vocabulary import NO_PRONOUN, UNLABELLED


@register_criterion("dropped_pronoun_cross_entropy", dataclass=FairseqDataclass)
class RecoveryCriterion(FairseqCriterion):
    def forward(
        self, model: torch.nn.Module, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        logits, target = model(**sample["net_input"]), sample["target"]
        # Outside training, a network has no labels for the pronouns that were deleted.
        target = target.masked_fill(target >= logits.size(1), UNLABELLED)
        loss = torch.nn.functional.cross_entropy(
            logits.float(), target, ignore_index=UNLABELLED, reduction="sum"
        )
        log = {
            "loss": loss.detach(),
            "ntokens": sample["ntokens"],
            "nsentences": sample["nsentences"],
        }
        if not model.training:
            log |= _counts(logits, Batch(**sample["net_input"]), target)
        return loss, sample["ntokens"], log

    @staticmethod
    def reduce_metrics(logging_outputs: Sequence[Mapping[str, Any]]) -> None:
        def total(key: str) -> float:
            return float(sum(log.get(key, 0) for log in logging_outputs))

        slots = total("ntokens")
        metrics.log_scalar("loss", total("loss") / slots / math.log(2), slots, round=4)
        counts = {key for log in logging_outputs for key in log if key.startswith("_")}
        for key in sorted(counts):
            metrics.log_scalar_sum(key, total(key))
        if counts:
            metrics.log_derived("f_score", lambda meters: round(_best(meters)[0], 2))
            metrics.log_derived("threshold", lambda meters: _best(meters)[1])

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True


def _counts(logits: Tensor, batch: Batch, target: Tensor) -> dict[str, int]:
    """Counts, unlike an F-score, add up across batches and workers."""
    labels, probabilities = candidates(logits, batch.slot_words)
    counts = {"_gold": int((target > NO_PRONOUN).sum())}
    for threshold in THRESHOLDS:
        chosen = (probabilities >= threshold) & (target != UNLABELLED)
        counts[f"_output_{threshold}"] = int(chosen.sum())
        counts[f"_correct_{threshold}"] = int((chosen & (labels == target)).sum())
    return counts


def _best(meters: Mapping[str, Any]) -> tuple[float, float]:
    """The best F-score and its threshold; of equals, the more cautious."""

    def f_score(threshold: float) -> float:
        size = meters["_gold"].sum + meters[f"_output_{threshold}"].sum
        return float(200 * meters[f"_correct_{threshold}"].sum / max(size, 1))

    return max((f_score(threshold), threshold) for threshold in THRESHOLDS)
