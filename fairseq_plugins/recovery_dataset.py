"""Prepared recovery data as a fairseq dataset of passages."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset

from pronoun_mt.bundles.ragged import Ragged
from pronoun_mt.recovery.labels.deletion import Deletion
from pronoun_mt.recovery.labels.soft import FIRST_SOFT, soft_label_table
from pronoun_mt.recovery.networks.passages import PASSAGE_LENGTH, Passage, collate
from pronoun_mt.recovery.networks.vocabulary import UNLABELLED
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE


class SizedDataset(FairseqDataset):
    """Its batches hold items of about one size, and its items may change with the epoch."""

    sizes: np.ndarray
    epoch = 1

    def __len__(self) -> int:
        return len(self.sizes)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def num_tokens(self, index: int) -> int:
        return int(self.sizes[index])

    size = num_tokens

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return np.asarray(self.sizes[indices])

    def ordered_indices(self) -> np.ndarray:
        shuffled = np.random.permutation(len(self))
        return shuffled[np.argsort(self.sizes[shuffled], kind="stable")]


class PassageDataset(SizedDataset):
    def __init__(
        self, columns: dict[str, Ragged], hide_speakers: bool, deletion: Deletion | None = None
    ) -> None:
        self.deletion, self.soft_labels = deletion, soft_label_table(columns)
        self.words, self.labels = columns["words"], columns["labels"]
        self.lengths = self.words.lengths
        # "speakers" has a row for each document, and a value for each utterance.
        self.speakers, documents = columns["speakers"].values, columns["speakers"].starts.tolist()
        self.bounds = np.array(
            [
                (
                    max(first - BEFORE, start),
                    first,
                    min(first + PASSAGE_LENGTH, end),
                    min(first + PASSAGE_LENGTH + AFTER, end),
                )
                for start, end in itertools.pairwise(documents)
                for first in range(start, end, PASSAGE_LENGTH)
            ]
        )
        self.sizes = self.words.starts[self.bounds[:, 3]] - self.words.starts[self.bounds[:, 0]]
        self.hide_speakers = hide_speakers

    def __getitem__(self, index: int) -> tuple[Passage, np.ndarray]:
        start, first, last, end = self.bounds[index]
        # Users often have no speakers, so the model must also learn such text without them.
        known = not (self.hide_speakers and index % 2)
        passage = Passage(
            self.words.rows(start, end),
            self.lengths[start:end],
            self.speakers[start:end] * known,
            first - start,
            last - start,
        )
        labels = self.labels.rows(start, end)
        if self.deletion:
            rng = np.random.default_rng([self.epoch, index])
            passage, labels = self.deletion(passage, labels, rng)
        context = passage.lengths[: passage.first].sum()
        return passage, labels[context : context + passage.slot_count]

    def collater(self, samples: Sequence[tuple[Passage, np.ndarray]]) -> dict[str, Any]:
        if not samples:
            return {}
        passages, labels = zip(*samples, strict=True)
        target = torch.from_numpy(np.concatenate(labels)).long()
        soft_slots = torch.nonzero(target >= FIRST_SOFT)[:, 0]
        soft_target = self.soft_labels[target[soft_slots].numpy() - FIRST_SOFT]
        return {
            "net_input": collate(passages)._asdict(),
            "target": target.index_fill(0, soft_slots, UNLABELLED),
            "soft_slots": soft_slots,
            "soft_target": torch.from_numpy(soft_target),
            "ntokens": len(target),
            "nsentences": sum(int(passage.last - passage.first) for passage in passages),
        }
