"""From the network's scores to at most one candidate per slot, or to an abstention."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pronoun_mt.recovery.networks.vocabulary import BREAK_ID, END_ID, NO_PRONOUN
from pronoun_mt.text.segment import Gap

_MISSING = 0.5  # a pronoun is missing where there being none is less likely than this
_DECISIVE_SHARE = 0.4  # of the pronouns' probability, which the best must hold
_CANDIDATES, _MIN_PROBABILITY = 5, 0.01


def candidates(logits: Tensor, slot_words: Tensor) -> tuple[Tensor, Tensor]:
    """Each slot's likeliest pronoun, and its probability, or 0 where another slot has it.

    Unsure whether a subject goes before or after an adverb, the network backs both places.
    So each pronoun keeps only its best slot in a clause.
    """
    probabilities, labels = logits.float().softmax(1)[:, 1:].max(1)
    labels = labels + 1
    closes = ((slot_words == BREAK_ID) | (slot_words == END_ID)).long()
    keys = (closes.cumsum(0) - closes) * logits.size(1) + labels
    best = probabilities.new_zeros(logits.numel()).scatter_reduce(0, keys, probabilities, "amax")
    return labels, torch.where(probabilities < best[keys], 0, probabilities)


def is_undecided(logits: Tensor) -> Tensor:
    """The slots that probably hold a pronoun, with no one candidate standing out."""
    probabilities = logits.float().softmax(1)[:, 1:]
    return is_missing(logits) & (probabilities.amax(1) < _DECISIVE_SHARE * probabilities.sum(1))


def is_missing(logits: Tensor) -> Tensor:
    return logits.float().softmax(1)[:, NO_PRONOUN] < _MISSING


def describe_slot(offset: int, logits: Tensor, labels: Sequence[str]) -> Gap:
    """One slot's likeliest pronouns."""
    probabilities = logits.float().softmax(0).tolist()
    ranked = sorted(zip(labels[1:], probabilities[1:], strict=True), key=lambda item: -item[1])
    likely = [item for item in ranked[1:_CANDIDATES] if item[1] >= _MIN_PROBABILITY]
    return Gap(offset, 1 - probabilities[NO_PRONOUN], (ranked[0], *likely))
