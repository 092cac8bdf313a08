"""The `dropped_pronoun_recovery` task."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import register_task

from fairseq_plugins.precision import MixedPrecisionTask
from fairseq_plugins.recovery_dataset import PassageDataset
from pronoun_mt.bundles.folders import open_folder
from pronoun_mt.bundles.ragged import load_ragged
from pronoun_mt.recovery.formats import DATA_KIND, VOCABULARY


@dataclass
class RecoveryConfig(FairseqDataclass):
    data: str = field(default="", metadata={"help": "a folder from `pronoun-mt prepare recovery`"})


@register_task("dropped_pronoun_recovery", dataclass=RecoveryConfig)
class RecoveryTask(MixedPrecisionTask):
    def __init__(self, cfg: RecoveryConfig) -> None:
        super().__init__(cfg)
        self.data = open_folder(Path(cfg.data), DATA_KIND)
        # The task's state goes into each checkpoint, which can then be exported without the data.
        self.state.merge_state_dict(
            {
                "vocabulary": json.loads(self.data.file(VOCABULARY).read_bytes()),
                "labels": self.data.manifest["labels"],
                "vocabulary_checksums": self.data.checksums(VOCABULARY),
            }
        )

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        columns = load_ragged(self.data.file(f"{split}.safetensors"))
        self.datasets[split] = PassageDataset(columns, hide_speakers=split == "train")

    def post_validate(self, model: torch.nn.Module, stats: Mapping[str, Any], meters: Any) -> None:
        self.state.merge_state_dict({"threshold": stats["threshold"]})
