"""From the network's scores to at most one candidate per slot."""

import torch
from torch import Tensor

from pronoun_mt.recovery.vocabulary import BREAK_ID, END_ID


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
