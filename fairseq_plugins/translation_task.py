"""The `pronoun_aware_translation` task."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
import torch
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from fairseq_plugins.interactive import BufferedRecovery, OwnPieces
from fairseq_plugins.precision import MixedPrecisionTask
from pronoun_mt.bundles.folders import MANIFEST, Folder, open_folder, open_model
from pronoun_mt.bundles.ragged import Ragged, load_ragged
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.translation.formats import (
    DATA_KIND,
    MODEL_KIND,
    READS_DOUBT,
    READS_SHIELDS,
    SOURCE_MODEL,
    TARGET_MODEL,
    TASK,
)
from pronoun_mt.translation.weights import MODEL_FILE, read_network

_MODELS = (SOURCE_MODEL, TARGET_MODEL)
_RAW_TEXT_BPES = ("sentencepiece", "characters", "bytes", "byte_bpe", "bert", "gpt2", "hf_byte_bpe")


@dataclass
class PronounAwareTranslationConfig(TranslationConfig):
    recovery_model: str = field(
        default="", metadata={"help": "the recovery bundle for fairseq-interactive"}
    )
    recovery_threshold: float = field(
        default=0.0, metadata={"help": "the probability that a pronoun needs; 0 for the bundle's"}
    )
    finetune_from_bundle: str = field(
        default="", metadata={"help": "start from this bundle's weights"}
    )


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


@register_task(TASK, dataclass=PronounAwareTranslationConfig)
class PronounAwareTranslationTask(MixedPrecisionTask, TranslationTask):
    """Recovers before decoding, with any translation checkpoint and its data folder.

    On our prepared data it also trains: each sentence is raw in one epoch, and filled in the next.
    """

    def __init__(
        self,
        cfg: PronounAwareTranslationConfig,
        src_dict: Dictionary,
        tgt_dict: Dictionary,
        data: Folder | None = None,
    ) -> None:
        super().__init__(cfg, src_dict, tgt_dict)
        self.data = data
        self._takes_raw_text = False
        if data:
            # With these in it, a checkpoint can be exported without the data.
            models = {name: np.fromfile(data.file(name), np.uint8) for name in _MODELS}
            self.state.merge_state_dict({name: torch.from_numpy(m) for name, m in models.items()})
            self.state.merge_state_dict({"vocabulary_checksums": data.checksums(*_MODELS)})
            for setting in (READS_DOUBT, READS_SHIELDS):
                self.state.merge_state_dict({setting: data.manifest.get(setting, False)})

    @classmethod
    def setup_task(cls, cfg: PronounAwareTranslationConfig, **kwargs: Any) -> Any:
        if not (Path(cfg.data) / SOURCE_MODEL).exists() or not (Path(cfg.data) / MANIFEST).exists():
            return super().setup_task(cfg, **kwargs)
        data = open_folder(Path(cfg.data), DATA_KIND)
        source, target = (_dictionary(data.file(name).read_bytes()) for name in _MODELS)
        return cls(cfg, source, target, data)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if self.cfg.finetune_from_bundle and not from_checkpoint:
            self._start_from(open_model(self.cfg.finetune_from_bundle, MODEL_KIND), model)
        return model

    def _start_from(self, bundle: Folder, model: torch.nn.Module) -> None:
        if self.data is None or self.data.checksums(*_MODELS) != bundle.checksums(*_MODELS):
            raise InputError(f"{self.cfg.data} and {bundle.path} have different vocabularies")
        weights = read_network(bundle).weights
        parameters = dict(model.named_parameters(remove_duplicate=False))
        if {n: p.shape for n, p in parameters.items()} != {n: w.shape for n, w in weights.items()}:
            raise InputError(f"{bundle.path} has another architecture than these options give")
        for name, parameter in parameters.items():
            parameter.data.copy_(torch.from_numpy(weights[name]))
        self.state.vocabulary_checksums.update(bundle.checksums(MODEL_FILE))

    def build_bpe(self, args: Any) -> Any:
        if self.data:
            return self._own_pieces
        self._takes_raw_text = getattr(args, "_name", None) in _RAW_TEXT_BPES
        return super().build_bpe(args)

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> Any:
        # Any other model looks words up whole, so its input must be segmented.
        segmented = None if self.data or self._takes_raw_text else True
        texts = [
            self._own_pieces.encode_segment(result)
            if self.data
            else encode_fn(block.filled([result], tagged=False))
            for block, result in self._recovery.recover(lines, segmented)
        ]
        return super().get_interactive_tokens_and_lengths(texts, str)

    @cached_property
    def _recovery(self) -> BufferedRecovery:
        model, threshold = self.cfg.recovery_model or None, self.cfg.recovery_threshold or None
        # A buffer is too little work for a GPU.
        return BufferedRecovery(
            Recoverer.load(model, device="cpu", threshold=threshold, for_translation=True)
        )

    @cached_property
    def _own_pieces(self) -> OwnPieces:
        assert self.data is not None
        return OwnPieces(
            self.data.file(SOURCE_MODEL).read_bytes(), self.state.state_dict[READS_DOUBT]
        )

    def has_sharded_data(self, split: str) -> bool:
        # So that fairseq loads our dataset again for each epoch.
        return bool(self.data or super().has_sharded_data(split))

    def load_dataset(
        self, split: str, epoch: int = 1, combine: bool = False, **kwargs: Any
    ) -> None:
        if self.data is None:
            super().load_dataset(split, epoch, combine, **kwargs)
            return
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
