"""Making probabilities mean what they say, and choosing thresholds, on labelled text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pronoun_mt.recovery.decoding import best_candidates
from pronoun_mt.recovery.networks.thresholds import best_threshold, sweep
from pronoun_mt.recovery.networks.vocabulary import LABEL_IDS, UNLABELLED
from pronoun_mt.recovery.protocol import NO_PRONOUN, Slots
from pronoun_mt.text.segment import Segment

# A translator guesses a missing pronoun fairly well, but follows a wrong one.
_TRANSLATION_BETA = 0.5
# Keeps the fit finite on a few lines that the network gets all right.
_PRIOR = 2.0


class Calibration(NamedTuple):
    """Training labels are noisier than people's, and differ in how often they mark a pronoun."""

    temperature: float = 1.0
    bias: float = 0.0  # towards there being a pronoun

    def __call__(self, logits: Tensor) -> Tensor:
        return _scaled(logits, self.temperature, self.bias)


def stored_calibration(settings: Mapping[str, Any]) -> Calibration | None:
    """From a manifest's settings. Early bundles have none."""
    fitted = settings.get("calibration")
    return Calibration(float(fitted["temperature"]), float(fitted["bias"])) if fitted else None


class Tuning(NamedTuple):
    calibration: Calibration
    threshold: float
    translation_threshold: float
    f_score: float


def tune(logits: Tensor, clauses: NDArray[np.int64], target: Tensor) -> Tuning:
    """`logits` is [slots, labels], on the CPU. `clauses` and `target` are [slots]."""
    known = target != UNLABELLED
    calibration = _fit(logits[known].float(), target[known])
    best = best_candidates(calibration(logits).softmax(1).numpy(), clauses)
    counts = sweep(best, target.numpy(), abstains=True)
    threshold, f_score = best_threshold(counts)
    cautious, _ = best_threshold(counts, _TRANSLATION_BETA)
    return Tuning(calibration, threshold, max(threshold, cautious), f_score)


def tune_slots(slots: Slots, gold: Sequence[Segment]) -> Tuning:
    """As `tune`, for what an uncalibrated backend made of the `gold` lines."""
    labels = {
        (number, pronoun.offset): LABEL_IDS.get(pronoun.pronoun, UNLABELLED)
        for number, line in enumerate(gold)
        for pronoun in line.pronouns
    }
    places = zip(slots.lines.tolist(), slots.offsets.tolist(), strict=True)
    target = torch.tensor([labels.pop(place, NO_PRONOUN) for place in places])
    target[target >= slots.probabilities.shape[1]] = UNLABELLED
    return tune(logits_of(slots.probabilities), slots.clauses, target)


def logits_of(probabilities: NDArray[np.float32]) -> Tensor:
    return torch.tensor(probabilities).clamp_min(torch.finfo().tiny).log()


def _scaled(logits: Tensor, temperature: Tensor | float, bias: Tensor | float) -> Tensor:
    is_pronoun = torch.arange(logits.size(1), device=logits.device) != NO_PRONOUN
    return logits.float() / temperature + bias * is_pronoun


def _fit(logits: Tensor, target: Tensor) -> Calibration:
    parameters = torch.zeros(2, device=logits.device, requires_grad=True)
    optimizer = torch.optim.LBFGS([parameters], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        scaled = _scaled(logits, parameters[0].exp(), parameters[1])
        total = torch.nn.functional.cross_entropy(scaled, target, reduction="sum")
        total = total + _PRIOR * parameters.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    log_temperature, bias = parameters.detach()
    return Calibration(round(float(log_temperature.exp()), 4), round(float(bias), 4))
