"""The `dropped_pronoun_recovery` task."""

import json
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
from pronoun_mt.recovery.formats import DATA_KIND, MODEL_KIND, VOCABULARY, WEIGHTS
from pronoun_mt.recovery.labels.deletion import Deletion
from pronoun_mt.recovery.networks.bundle import RecoveryModel, load_model
from pronoun_mt.recovery.networks.calibration import Tuning, tune
from pronoun_mt.recovery.networks.dialogue import DialogueNetwork
from pronoun_mt.recovery.networks.network import Network
from pronoun_mt.recovery.networks.passages import Batch, clauses_of
from pronoun_mt.recovery.networks.vocabulary import Vocabulary

_TUNING_PASSAGES = 16


@dataclass
class RecoveryConfig(FairseqDataclass):
    data: str = field(default="", metadata={"help": "a folder from `pronoun-mt prepare recovery`"})
    finetune_from_bundle: str = field(
        default="", metadata={"help": "start from this bundle's vocabulary and weights"}
    )
    finetune_dropout: float = field(
        default=0.0, metadata={"help": "dropout while fine-tuning; 0 for the bundle's own"}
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
            self._remember(self.base)
            for module in self.base.network.modules():
                if isinstance(module, torch.nn.Dropout):
                    module.p = cfg.finetune_dropout or module.p
        self._words = words
        self._validation: PassageDataset | None = None
        self.network: Network | None = None  # the model sets it, before any data is loaded
        # The task's state goes into each checkpoint, which can then be exported without the data.
        self.state.merge_state_dict(
            {"vocabulary": vocabulary.words, "labels": labels, "vocabulary_checksums": checksums}
        )

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        words = self.state.vocabulary
        vocabulary = Vocabulary(words, bool(self.network and self.network.reads_characters))
        ids = np.array(vocabulary.encode(self._words), dtype=np.int32)
        columns = load_ragged(self.data.file(f"{split}.safetensors"))
        columns["words"] = Ragged(ids[columns["words"].values], columns["words"].starts)
        deletion = None
        if split == "train" and isinstance(self.network, DialogueNetwork):
            settings = self.network.settings
            deletion = Deletion(words, settings.pronoun_deletion, settings.pause_deletion)
        self.datasets[split] = PassageDataset(columns, split == "train", deletion)
        if split != "train" or self._validation is None:
            self._validation = PassageDataset(columns, hide_speakers=False)

    def post_validate(self, model: torch.nn.Module, stats: dict[str, Any], meters: Any) -> None:
        """Calibrate, and choose the thresholds. Each worker reads all of the validation data."""
        data, device = self._validation, next(model.parameters()).device
        assert data is not None
        results = []
        with torch.no_grad():
            for start in range(0, len(data), _TUNING_PASSAGES):
                members = range(start, min(start + _TUNING_PASSAGES, len(data)))
                sample = data.collater([data[index] for index in members])
                batch = Batch(**sample["net_input"]).to(device)
                logits = model(**batch._asdict()).float()
                results.append((logits.cpu(), batch.slot_words.cpu(), sample["target"]))
        logits, slot_words, target = map(torch.cat, zip(*results, strict=True))
        tuning = tune(logits, clauses_of(slot_words), target)
        self._remember(tuning)
        stats |= {"threshold": tuning.threshold, "tuned_f_score": round(tuning.f_score, 2)}

    def _remember(self, tuned: Tuning | RecoveryModel) -> None:
        self.state.merge_state_dict(
            {
                "threshold": tuned.threshold,
                "translation_threshold": tuned.translation_threshold,
                "calibration": tuned.calibration._asdict() if tuned.calibration else None,
            }
        )
