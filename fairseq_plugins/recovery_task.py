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
from fairseq_plugins.recovery_windows import WindowDataset
from pronoun_mt.bundles.folders import open_folder, open_model
from pronoun_mt.bundles.ragged import Ragged, load_ragged
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.formats import DATA_KIND, MODEL_KIND, VOCABULARY, WEIGHTS
from pronoun_mt.recovery.labels.deletion import Deletion
from pronoun_mt.recovery.labels.stored_text import StoredText
from pronoun_mt.recovery.networks.bundle import RecoveryModel, load_model
from pronoun_mt.recovery.networks.calibration import Tuning, tune, tune_slots
from pronoun_mt.recovery.networks.dialogue import DialogueNetwork
from pronoun_mt.recovery.networks.encoder.backend import EncoderBackend
from pronoun_mt.recovery.networks.encoder.bundle import EncoderModel, load_encoder
from pronoun_mt.recovery.networks.encoder.network import EncoderNetwork
from pronoun_mt.recovery.networks.encoder.spec import ARCHITECTURE, parse_encoder_bundle
from pronoun_mt.recovery.networks.network import Network
from pronoun_mt.recovery.networks.passages import Batch, clauses_of
from pronoun_mt.recovery.networks.vocabulary import Vocabulary
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.segment import Segment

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
        self.base: RecoveryModel | EncoderModel | None = None
        self.base_architecture = ""
        if bundle := cfg.finetune_from_bundle:
            if spec := parse_encoder_bundle(bundle):
                self.base = load_encoder(spec.location, spec.base_folder)
                self.base_architecture = ARCHITECTURE
            else:
                self.base = load_model(bundle)
                if self.base.labels != labels:
                    raise InputError(f"{bundle} and {cfg.data} have different labels")
                self.base_architecture, vocabulary = self.base.architecture, self.base.vocabulary
            checksums |= open_model(bundle, MODEL_KIND).checksums(WEIGHTS)
            checksums |= self.data.checksums("train.safetensors")
            self._remember(self.base)
            for module in self.base.network.modules():
                if isinstance(module, torch.nn.Dropout):
                    module.p = cfg.finetune_dropout or module.p
        self._words = words
        self._validation: PassageDataset | WindowDataset | None = None
        # The model sets this, before any data is loaded.
        self.network: Network | EncoderNetwork | None = None
        # The task's state goes into each checkpoint, which can then be exported without the data.
        self.state.merge_state_dict(
            {"vocabulary": vocabulary.words, "labels": labels, "vocabulary_checksums": checksums}
        )

    def load_dataset(self, split: str, combine: bool = False, **kwargs: Any) -> None:
        columns = load_ragged(self.data.file(f"{split}.safetensors"))
        self.datasets[split] = self._dataset(columns, is_training=split == "train")
        if split != "train":
            self._validation = self.datasets[split]
        elif self._validation is None:
            self._validation = self._dataset(columns, is_training=False)

    def post_validate(self, model: torch.nn.Module, stats: dict[str, Any], meters: Any) -> None:
        """Calibrate, and choose the thresholds. Each worker reads all of the validation data."""
        data = self._validation
        assert data is not None
        if isinstance(data, WindowDataset):
            assert isinstance(self.network, EncoderNetwork)
            tuning = _tune_encoder(self.network, data.text)
        else:
            tuning = _tune_on_passages(model, data)
        self._remember(tuning)
        stats |= {"threshold": tuning.threshold, "tuned_f_score": round(tuning.f_score, 2)}

    def _dataset(
        self, columns: dict[str, Ragged], is_training: bool
    ) -> PassageDataset | WindowDataset:
        if isinstance(self.network, EncoderNetwork):
            if "text" not in columns:
                raise InputError(
                    f"{self.data.path} was prepared by an earlier release, without the text that "
                    "an encoder reads; run `pronoun-mt prepare recovery` again"
                )
            return WindowDataset(StoredText(columns), self.network, is_training)
        words = self.state.vocabulary
        vocabulary = Vocabulary(words, bool(self.network and self.network.reads_characters))
        ids = np.array(vocabulary.encode(self._words), dtype=np.int32)
        encoded = Ragged(ids[columns["words"].values], columns["words"].starts)
        deletion = None
        if is_training and isinstance(self.network, DialogueNetwork):
            settings = self.network.settings
            deletion = Deletion(words, settings.pronoun_deletion, settings.pause_deletion)
        return PassageDataset(columns | {"words": encoded}, is_training, deletion)

    def _remember(self, tuned: Tuning | RecoveryModel | EncoderModel) -> None:
        self.state.merge_state_dict(
            {
                "threshold": tuned.threshold,
                "translation_threshold": tuned.translation_threshold,
                "calibration": tuned.calibration._asdict() if tuned.calibration else None,
            }
        )


def _tune_on_passages(model: torch.nn.Module, data: PassageDataset) -> Tuning:
    device, results = next(model.parameters()).device, []
    with torch.no_grad():
        for start in range(0, len(data), _TUNING_PASSAGES):
            members = range(start, min(start + _TUNING_PASSAGES, len(data)))
            sample = data.collater([data[index] for index in members])
            batch = Batch(**sample["net_input"]).to(device)
            logits = model(**batch._asdict()).float()
            results.append((logits.cpu(), batch.slot_words.cpu(), sample["target"]))
    logits, slot_words, target = map(torch.cat, zip(*results, strict=True))
    return tune(logits, clauses_of(slot_words), target)


def _tune_encoder(network: EncoderNetwork, text: StoredText) -> Tuning:
    """Through the backend, whose windows have context and are read twice, as a user's will be."""
    gold: list[Segment] = []
    for document in text.documents:
        gold += [*(text[line].segment for line in document), Segment("")]
    uncalibrated = EncoderBackend(EncoderModel(network, 0, 0, None))
    return tune_slots(uncalibrated.score(Chunk([], gold, [])), gold)
