"""Making probabilities mean what they say, and choosing thresholds, on labelled text."""

from typing import NamedTuple

import torch
from torch import Tensor

from pronoun_mt.recovery.decoding import candidates, is_undecided
from pronoun_mt.recovery.networks.vocabulary import NO_PRONOUN, UNLABELLED

# Pronouns are rare, so the best F-score lies well below the arg-max. Each of these is tried.
THRESHOLDS = [step / 50 for step in range(3, 26)]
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


class Tuning(NamedTuple):
    calibration: Calibration
    threshold: float
    translation_threshold: float
    f_score: float


def tune(logits: Tensor, slot_words: Tensor, target: Tensor) -> Tuning:
    known = target != UNLABELLED
    calibration = _fit(logits[known].float(), target[known])
    calibrated = calibration(logits)
    labels, probabilities = candidates(calibrated, slot_words)
    inserted = probabilities * known * ~is_undecided(calibrated)
    chosen = inserted >= torch.tensor(THRESHOLDS, device=inserted.device)[:, None]
    output, correct = chosen.sum(1), (chosen & (labels == target)).sum(1)
    gold = (target > NO_PRONOUN).sum()

    def best(beta: float) -> tuple[float, float]:
        scores = 100 * (1 + beta**2) * correct / (beta**2 * gold + output).clamp_min(1)
        # The curve is ragged on a few hundred pronouns, so each threshold answers for its
        # neighbours too. Of equals, the more cautious wins.
        smooth = torch.nn.functional.avg_pool1d(scores[None], 5, 1, 2, count_include_pad=False)[0]
        index = max(range(len(THRESHOLDS)), key=lambda i: (round(float(smooth[i]), 3), i))
        return THRESHOLDS[index], float(scores[index])

    threshold, f_score = best(1)
    return Tuning(calibration, threshold, max(threshold, best(_TRANSLATION_BETA)[0]), f_score)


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
