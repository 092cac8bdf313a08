"""Prepared recovery data as a fairseq dataset of the encoder's windows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from fairseq_plugins.recovery_dataset import SizedDataset
from pronoun_mt.recovery.labels.examples import Example, make_example
from pronoun_mt.recovery.labels.stored_text import Line, StoredText
from pronoun_mt.recovery.networks.encoder.network import EncoderNetwork
from pronoun_mt.recovery.networks.encoder.windows import collate_windows

_MASKED_SHARE = 0.2  # of the windows, which train the second reading
_LENGTH_MULTIPLE = 8  # oneDNN compiles its kernels again for each new shape


class WindowDataset(SizedDataset):
    def __init__(self, text: StoredText, network: EncoderNetwork, is_training: bool) -> None:
        self.text, self.windows = text, list(text.windows())
        self.sizes = np.array([text.sizes[w.start : w.stop].sum() for w in self.windows])
        self.tokeniser, self.is_training = network.tokeniser, is_training
        self.deletion = network.settings.pronoun_deletion * is_training

    def __getitem__(self, index: int) -> Example:
        rng = np.random.default_rng([self.epoch, index])
        lines = [self.text[line] for line in self.windows[index]]
        # Users often have no speakers, so the model must also learn such text without them.
        if self.is_training and rng.random() < 0.5:
            lines = [Line(replace(segment, speaker=None), known) for segment, known in lines]
        masking = _MASKED_SHARE * self.is_training
        return make_example(lines, self.tokeniser, self.deletion, masking, rng)

    def collater(self, samples: Sequence[Example]) -> dict[str, Any]:
        if not samples:
            return {}
        windows, *columns = zip(*samples, strict=True)
        form, person, was_written = (torch.from_numpy(np.concatenate(x)) for x in columns)
        batch = collate_windows(windows, _LENGTH_MULTIPLE)
        return {
            "net_input": {**batch._asdict(), "was_written": was_written},
            "form": form,
            "person": person,
            "ntokens": int(batch.is_token.sum()),
            "nsentences": len(samples),
        }
