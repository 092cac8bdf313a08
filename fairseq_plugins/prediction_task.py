"""The `pronoun_prediction` task."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import register_task
from safetensors.torch import load_file

from fairseq_plugins.precision import MixedPrecisionTask
from pronoun_mt.bundles.folders import MANIFEST, open_folder
from pronoun_mt.prediction.encoding import encode_task_files
from pronoun_mt.prediction.formats import DATA_KIND, LEXICON


@dataclass
class PredictionConfig(FairseqDataclass):
    data: str = field(default="", metadata={"help": "a folder of train*.data and valid*.data"})


class _Slots(FairseqDataset):
    def __init__(self, rows: torch.Tensor, classes: torch.Tensor) -> None:
        self.rows, self.classes = rows, classes

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, index: int) -> int:
        return index

    def collater(self, samples: Sequence[int]) -> dict[str, Any]:
        if not len(samples):
            return {}
        chosen = torch.from_numpy(np.array(samples))
        return {
            "net_input": {"rows": self.rows[chosen]},
            "target": self.classes[chosen],
            "ntokens": len(chosen),
        }

    def num_tokens(self, index: int) -> int:
        return 1

    size = num_tokens

    def ordered_indices(self) -> np.ndarray:
        return np.random.permutation(len(self))


@register_task("pronoun_prediction", dataclass=PredictionConfig)
class PredictionTask(MixedPrecisionTask):
    target_dictionary = None  # upstream fairseq's default raises

    def __init__(self, cfg: PredictionConfig) -> None:
        super().__init__(cfg)
        if (Path(cfg.data) / MANIFEST).exists():  # `train prediction` encodes once, and keeps it
            self.data = open_folder(Path(cfg.data), DATA_KIND)
        else:
            self._scratch = tempfile.TemporaryDirectory()
            self.data = encode_task_files(Path(cfg.data), Path(self._scratch.name, "data"))
        self.state.merge_state_dict(
            {
                "lexicon": self.data.file(LEXICON).read_text(encoding="utf-8"),
                "class_counts": self.data.manifest["class_counts"],
                "vocabulary_checksums": self.data.checksums(LEXICON),
            }
        )

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        self.datasets[split] = _Slots(**load_file(self.data.file(f"{split}.safetensors")))
