"""Equation 11's cross-entropy, and the F-score that chooses the best checkpoint."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor

from pronoun_mt.recovery.decoding import best_candidates
from pronoun_mt.recovery.networks.passages import clauses_of
from pronoun_mt.recovery.networks.thresholds import THRESHOLDS, best_threshold, sweep
from pronoun_mt.recovery.networks.vocabulary import UNLABELLED

# fairseq adds up scalars, so each of the sweep's counts has a name. It prints none that starts so.
_COUNTS = [f"_{kind}_{x}" for x in THRESHOLDS for kind in ("gold", "output", "correct")]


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
            probabilities = logits.detach().float().softmax(1).cpu().numpy()
            best = best_candidates(probabilities, clauses_of(sample["net_input"]["slot_words"]))
            counts = sweep(best, target.cpu().numpy(), abstains=False)
            log |= dict(zip(_COUNTS, counts.ravel().tolist(), strict=True))
        return loss, sample["ntokens"], log

    @staticmethod
    def reduce_metrics(logging_outputs: Sequence[Mapping[str, Any]]) -> None:
        def total(key: str) -> float:
            return float(sum(log.get(key, 0) for log in logging_outputs))

        slots = total("ntokens")
        metrics.log_scalar("loss", total("loss") / slots / math.log(2), slots, round=4)
        if any(_COUNTS[0] in log for log in logging_outputs):
            for key in _COUNTS:
                metrics.log_scalar_sum(key, total(key))
            metrics.log_derived("f_score", lambda meters: round(_best(meters)[1], 2))
            metrics.log_derived("threshold", lambda meters: _best(meters)[0])

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True


def _best(meters: Mapping[str, Any]) -> tuple[float, float]:
    return best_threshold(np.array([meters[key].sum for key in _COUNTS]).reshape(-1, 3))
