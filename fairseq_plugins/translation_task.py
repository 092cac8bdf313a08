"""The `pronoun_aware_translation` task."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
import torch
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from fairseq_plugins.precision import MixedPrecisionTask
from pronoun_mt.bundles.folders import Folder, open_folder
from pronoun_mt.bundles.ragged import Ragged, load_ragged
from pronoun_mt.translation.formats import DATA_KIND, SOURCE_MODEL, TARGET_MODEL


@dataclass
class PronounAwareTranslationConfig(TranslationConfig):
    pass


class _Alternating(torch.utils.data.Dataset[torch.Tensor]):
    """Takes each row from the next of several versions of the same sentences."""

    def __init__(self, versions: list[Ragged], shift: int = 0) -> None:
        self.versions = versions
        self.choices = (np.arange(len(versions[0])) + shift) % len(versions)
        self.sizes = np.choose(self.choices, [version.lengths for version in versions])

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> torch.Tensor:
        return torch.from_numpy(self.versions[self.choices[index]][index].astype(np.int64))


@register_task("pronoun_aware_translation", dataclass=PronounAwareTranslationConfig)
class PronounAwareTranslationTask(MixedPrecisionTask, TranslationTask):
    """Translation that sees each sentence raw in one epoch, and with its pronouns in the next."""

    def __init__(self, cfg: PronounAwareTranslationConfig, data: Folder) -> None:
        models = {name: data.file(name).read_bytes() for name in (SOURCE_MODEL, TARGET_MODEL)}
        super().__init__(cfg, _dictionary(models[SOURCE_MODEL]), _dictionary(models[TARGET_MODEL]))
        self.data = data
        self.state.merge_state_dict({"vocabulary_checksums": data.checksums(*models)})
        # With these in it, a checkpoint can be exported without the data.
        self.state.merge_state_dict(
            {
                name: torch.from_numpy(np.frombuffer(m, np.uint8).copy())
                for name, m in models.items()
            }
        )

    @classmethod
    def setup_task(
        cls, cfg: PronounAwareTranslationConfig, **kwargs: Any
    ) -> "PronounAwareTranslationTask":
        return cls(cfg, open_folder(Path(cfg.data), DATA_KIND))

    def has_sharded_data(self, split: str) -> bool:
        return True  # so that fairseq loads the dataset again for each epoch

    def load_dataset(
        self, split: str, epoch: int = 1, combine: bool = False, **kwargs: Any
    ) -> None:
        columns = load_ragged(self.data.file(f"{split}.safetensors"))
        source = _Alternating([columns["raw"], columns["filled"]], shift=epoch)
        target = _Alternating([columns["target"]])
        self.datasets[split] = LanguagePairDataset(
            source,
            source.sizes,
            self.src_dict,
            target,
            target.sizes,
            self.tgt_dict,
            left_pad_source=self.cfg.left_pad_source,
            left_pad_target=self.cfg.left_pad_target,
        )


def _dictionary(model: bytes) -> Dictionary:
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model)
    dictionary = Dictionary()
    for index in range(dictionary.nspecial, len(pieces)):
        dictionary.add_symbol(pieces.id_to_piece(index))
    return dictionary
