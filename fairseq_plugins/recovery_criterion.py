"""Equation 11's cross-entropy, and the F-score that chooses the best checkpoint."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pronoun_mt.recovery.decoding import best_candidates
from pronoun_mt.recovery.networks.encoder.network import NOTHING, POSSESSIVE, Scores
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
        output = model(**sample["net_input"])
        is_encoder = isinstance(output, Scores)
        loss = _encoder_loss(output, sample) if is_encoder else _word_loss(output, sample)
        log = {
            "loss": loss.detach(),
            "ntokens": sample["ntokens"],
            "nsentences": sample["nsentences"],
        }
        if not model.training:
            logits, clauses, target = _judged(output, sample)
            best = best_candidates(logits.detach().float().softmax(1).cpu().numpy(), clauses)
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


def _summed(logits: Tensor, target: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.float(), target, ignore_index=UNLABELLED, reduction="sum"
    )


def _word_loss(logits: Tensor, sample: Mapping[str, Any]) -> Tensor:
    soft_target = sample["soft_target"]  # [soft slots, labels]
    log_probabilities = logits[sample["soft_slots"]].float().log_softmax(1)
    soft_loss: Tensor = -(soft_target * log_probabilities[:, : soft_target.size(1)]).sum()
    return _summed(logits, _word_target(logits, sample)) + soft_loss


def _word_target(logits: Tensor, sample: Mapping[str, Any]) -> Tensor:
    """Outside training, a network has no labels for the pronouns that were deleted."""
    target: Tensor = sample["target"]
    return target.masked_fill(target >= logits.size(1), UNLABELLED)


def _encoder_loss(scores: Scores, sample: Mapping[str, Any]) -> Tensor:
    return _summed(scores.form, sample["form"]) + _summed(scores.person, sample["person"])


def _judged(
    output: Tensor | Scores, sample: Mapping[str, Any]
) -> tuple[Tensor, NDArray[np.int64], Tensor]:
    """Each slot's logits, its clause and its right label."""
    if not isinstance(output, Scores):
        return output, clauses_of(sample["net_input"]["slot_words"]), _word_target(output, sample)
    form, person = sample["form"], sample["person"]
    label = 1 + person + output.person.size(1) * (form == POSSESSIVE)
    # An encoder seldom backs two places in one clause, so each slot stands alone here.
    return output.by_label(), np.arange(len(form)), torch.where(form > NOTHING, label, form)


def _best(meters: Mapping[str, Any]) -> tuple[float, float]:
    return best_threshold(np.array([meters[key].sum for key in _COUNTS]).reshape(-1, 3))
