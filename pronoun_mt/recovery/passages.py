"""The network's input: runs of consecutive utterances, with the context on either side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

BEFORE, AFTER = 5, 2
# Longer passages re-encode less context at their edges, but attention grows with the square.
PASSAGE_LENGTH = 24


class Passage(NamedTuple):
    words: NDArray[np.int32]  # the utterances end to end, each closed by the end token
    lengths: NDArray[np.int64]
    speakers: NDArray[np.int32]  # 0 is unknown
    first: int  # utterances first..last-1 are scored; the others are only context
    last: int


class Batch(NamedTuple):
    """P passages, padded to U utterances, W words, and S scored slots."""

    words: Tensor  # [all words], unpadded
    lengths: Tensor  # [P, U], 0 for padding
    speakers: Tensor  # [P, U]
    utterance_of: Tensor  # [P, W]
    is_word: Tensor  # [P, W]
    slots: Tensor  # [P, S], positions along W
    is_slot: Tensor  # [P, S]

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))

    def slot_words(self) -> Tensor:
        """The word after each scored slot, in the order of the network's output."""
        padded = torch.zeros_like(self.utterance_of).masked_scatter(self.is_word, self.words)
        return padded.gather(1, self.slots)[self.is_slot]


def collate(passages: Sequence[Passage]) -> Batch:
    starts = [np.concatenate([[0], np.cumsum(p.lengths)]) for p in passages]
    lengths, _ = _pad([p.lengths for p in passages])
    speakers, _ = _pad([p.speakers for p in passages])
    utterance_of, is_word = _pad([np.arange(len(p.lengths)).repeat(p.lengths) for p in passages])
    slots, is_slot = _pad(
        [
            np.arange(start[p.first], start[p.last])
            for p, start in zip(passages, starts, strict=True)
        ]
    )
    words = torch.from_numpy(np.concatenate([p.words for p in passages])).long()
    return Batch(words, lengths, speakers, utterance_of, is_word, slots, is_slot)


def _pad(rows: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
    sizes = np.array([len(row) for row in rows])
    mask = np.arange(sizes.max()) < sizes[:, None]
    padded = np.zeros(mask.shape, dtype=np.int64)
    padded[mask] = np.concatenate(rows)
    return torch.from_numpy(padded), torch.from_numpy(mask)
