"""The `dropped_pronoun_recovery` task."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import register_task

from fairseq_plugins.precision import MixedPrecisionTask
from fairseq_plugins.recovery_dataset import PassageDataset
from pronoun_mt.bundles.folders import open_folder, open_model
from pronoun_mt.bundles.ragged import Ragged, load_ragged
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.bundle import load_model
from pronoun_mt.recovery.formats import DATA_KIND, MODEL_KIND, VOCABULARY, WEIGHTS
from pronoun_mt.recovery.vocabulary import Vocabulary


@dataclass
class RecoveryConfig(FairseqDataclass):
    data: str = field(default="", metadata={"help": "a folder from `pronoun-mt prepare recovery`"})
    finetune_from_bundle: str = field(
        default="", metadata={"help": "start from this bundle's vocabulary and weights"}
    )


@register_task("dropped_pronoun_recovery", dataclass=RecoveryConfig)
class RecoveryTask(MixedPrecisionTask):
    target_dictionary = None  # upstream fairseq's default raises

    def __init__(self, cfg: RecoveryConfig) -> None:
        super().__init__(cfg)
        self.data = open_folder(Path(cfg.data), DATA_KIND)
        words, labels = (
            json.loads(self.data.file(VOCABULARY).read_bytes()),
            self.data.manifest["labels"],
        )
        vocabulary = Vocabulary(words[: self.data.manifest.get("vocabulary_size")])
        checksums = self.data.checksums(VOCABULARY)
        self.base = load_model(cfg.finetune_from_bundle) if cfg.finetune_from_bundle else None
        if self.base:
            if self.base.labels != labels:
                raise InputError(f"{cfg.finetune_from_bundle} and {cfg.data} have different labels")
            vocabulary = self.base.vocabulary
            checksums |= open_model(cfg.finetune_from_bundle, MODEL_KIND).checksums(WEIGHTS)
            checksums |= self.data.checksums("train.safetensors")
            self.state.merge_state_dict({"threshold": self.base.threshold})
        self._word_ids = np.array(vocabulary.encode(words), dtype=np.int32)
        # The task's state goes into each checkpoint, which can then be exported without the data.
        self.state.merge_state_dict(
            {"vocabulary": vocabulary.words, "labels": labels, "vocabulary_checksums": checksums}
        )

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        columns = load_ragged(self.data.file(f"{split}.safetensors"))
        columns["words"] = Ragged(self._word_ids[columns["words"].values], columns["words"].starts)
        self.datasets[split] = PassageDataset(columns, hide_speakers=split == "train")

    def post_validate(self, model: torch.nn.Module, stats: Mapping[str, Any], meters: Any) -> None:
        self.state.merge_state_dict({"threshold": stats["threshold"]})
