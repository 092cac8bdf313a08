"""What every recovery network offers, and the tensor work that they share.

P, U, W and S are a batch's passages, utterances, words and scored slots.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE
from pronoun_mt.recovery.protocol import NO_PRONOUN

PRONOUN_LOG_ODDS = -3.3  # about one slot in thirty
UNKNOWN_SPEAKER, _SAME_SPEAKER, _OTHER_SPEAKER = range(3)


class Network(nn.Module):
    """Labels the slot before each word. The end token gives a slot after the last word too."""

    reads_characters = False

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings

    def learn_vocabulary(self, words: Sequence[str]) -> None:
        """Fill any table that follows from the words alone. It is saved with the weights."""

    def word_embeddings(self) -> list[nn.Embedding]:
        modules = self.named_modules()
        return [
            m for name, m in modules if name.endswith("embedding") and isinstance(m, nn.Embedding)
        ]

    def attend(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """The logits, and each slot's attention over its passage, [P, S, W], if there is any."""
        raise NotImplementedError

    def forward(self, batch: Batch) -> Tensor:
        """Logits, [scored slots, labels], in reading order."""
        return self.attend(batch)[0]


def expect_few_pronouns(output: nn.Linear) -> None:
    """Otherwise the first steps saturate the hidden units, just to say "none" everywhere."""
    with torch.no_grad():
        output.weight.mul_(0.1)
        output.bias.fill_(PRONOUN_LOG_ODDS - math.log(len(output.bias) - 1))[NO_PRONOUN] = 0


def padded(rows: Tensor, places: Tensor, shape: torch.Size) -> Tensor:
    flat = rows.new_zeros(shape.numel(), rows.size(1)).index_copy_(0, places, rows)
    return flat.view(*shape, -1)


def scored_rows(by_slot: Tensor, batch: Batch) -> Tensor:
    """[P, S, …] → [scored slots, …]"""
    return by_slot.flatten(0, 1).index_select(0, batch.slot_places)


def context_of(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """From each slot to each utterance: how far, whether in sight, and how the speakers relate."""
    own = batch.utterance_of.gather(1, batch.slots)
    distance = torch.arange(batch.lengths.size(1), device=own.device) - own[:, :, None]
    in_window = (distance >= -BEFORE) & (distance <= AFTER) & (batch.lengths[:, None] > 0)
    mine, theirs = batch.speakers.gather(1, own)[:, :, None], batch.speakers[:, None]
    relation = torch.where(mine == theirs, _SAME_SPEAKER, _OTHER_SPEAKER)
    return distance, in_window, relation.masked_fill((mine == 0) | (theirs == 0), UNKNOWN_SPEAKER)
