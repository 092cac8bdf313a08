"""A RoBERTa with adapters, which puts words of a passage in classes.

B, T, Q and d are a batch's passages, their tokens, its questions, and the width of a state.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from pronoun_mt.devices import choose_gpu, mixed_precision, send
from pronoun_mt.pretrained.arithmetic import has_fast_bf16, has_fast_int8
from pronoun_mt.pretrained.base import checksum_of, load_roberta, require_same
from pronoun_mt.pretrained.bert import Embeddings, FrozenNorm, Layer, Pretrained
from pronoun_mt.pretrained.linear import AdaptedLinear
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.pretrained.passages import Passage, Tokenised, tokenise

_BATCH_SIZE = 16


@dataclass(frozen=True)
class ClassifierSettings:
    base: str
    base_checksum: str
    classes: int
    words_read: int = 1  # by each question
    adapted_layers: int = 8
    adapter_rank: int = 16
    hidden_size: int = 256
    # For each class, words that could fill a mask. The base's own head then gives a head start.
    fillers: Sequence[Sequence[str]] = ()


class WordClassifier(nn.Module):
    def __init__(self, settings: ClassifierSettings, base: Pretrained) -> None:
        super().__init__()
        self.settings, self.tokeniser = settings, base.tokeniser
        self.embeddings = Embeddings(base)
        frozen = base.layers - settings.adapted_layers
        self.layers = nn.ModuleList(
            Layer(base, index, settings.adapter_rank * (index >= frozen))
            for index in range(base.layers)
        )
        width = self.embeddings.words.size(1)
        self.hidden = nn.Linear(settings.words_read * width, settings.hidden_size)
        self.output = nn.Linear(settings.hidden_size, settings.classes)
        self.dropout = nn.Dropout(0.1)
        self.masked_word = _MaskedWordHead(base, settings) if settings.fillers else None

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    def place_on(self, device: str) -> "WordClassifier":
        """On a CPU that is fast with int8, the base is multiplied in that. Training can go on."""
        gpu = choose_gpu(device, torch.cuda.device_count)
        if gpu is None and has_fast_int8():
            for layer in self.layers.modules():
                if isinstance(layer, AdaptedLinear):
                    layer.quantise()
        return self if gpu is None else self.cuda(gpu)

    def halved_weights(self) -> dict[str, Tensor]:
        """What was trained, as a bundle stores it."""
        return {name: weight.cpu().half() for name, weight in self.state_dict().items()}

    def precision(self) -> AbstractContextManager[Any]:
        if has_fast_bf16(self.device):
            return torch.autocast(self.device.type, torch.bfloat16)
        return mixed_precision(self.device)

    def forward(self, passages: Sequence[Tokenised]) -> Tensor:
        """Logits, [Q, classes]."""
        read = self.read(passages)
        logits: Tensor = self.output(functional.gelu(self.hidden(self.dropout(read.flatten(1)))))
        if self.masked_word is not None:
            logits = logits + self.masked_word(read[:, 0])
        return logits.float()

    def read(self, passages: Sequence[Tokenised]) -> Tensor:
        """The top layer's states at the questions' words, [Q, words read, d]."""
        rows = [torch.tensor(passage.ids) for passage in passages]
        tokens = send(pad_sequence(rows, batch_first=True, padding_value=-1), self.device)
        visible = (tokens >= 0)[:, None, None]  # [B, 1, 1, T]
        states: Tensor = self.embeddings(tokens.clamp_min(0))
        for layer in self.layers:
            states = layer(states, visible)
        places = [
            [row * tokens.size(1) + token for token in question]
            for row, passage in enumerate(passages)
            for question in passage.questions
        ]
        return states.flatten(0, 1)[send(torch.tensor(places), self.device)]

    def log_probabilities(self, passages: Sequence[Passage]) -> NDArray[np.float64]:
        """[questions, classes], in order."""
        tokenised = [tokenise(passage, self.tokeniser) for passage in passages]
        order = sorted(range(len(passages)), key=lambda index: len(tokenised[index].ids))
        found = [torch.zeros(0, self.settings.classes)] * (len(passages) + 1)
        self.eval()
        with torch.no_grad(), self.precision():
            for start in range(0, len(order), _BATCH_SIZE):
                indices = order[start : start + _BATCH_SIZE]
                scores = self([tokenised[index] for index in indices]).log_softmax(1).cpu()
                counts = [len(tokenised[index].questions) for index in indices]
                for index, rows in zip(indices, scores.split(counts), strict=True):
                    found[index] = rows
        return torch.cat(found).double().numpy()


class _MaskedWordHead(nn.Module):
    def __init__(self, base: Pretrained, settings: ClassifierSettings) -> None:
        super().__init__()
        rows = [
            [base.tokeniser.encode(f"x {word}", add_special_tokens=False).ids[-1] for word in words]
            for words in settings.fillers
        ]
        words = base.weights["bert.embeddings.word_embeddings.weight"]
        biases = base.weights["cls.predictions.bias"]
        self.transform = base.linear("cls.predictions.transform.dense", rank=settings.adapter_rank)
        self.norm = FrozenNorm(base, "cls.predictions.transform.LayerNorm")
        self.weight = nn.Parameter(torch.stack([words[ids].mean(0) for ids in rows]))
        self.bias = nn.Parameter(torch.stack([biases[ids].mean() for ids in rows]))

    def forward(self, states: Tensor) -> Tensor:
        features = self.norm(functional.gelu(self.transform(states)))  # [Q, d]
        # In bf16, logits as large as these would lose the differences between them.
        with torch.autocast(states.device.type, enabled=False):
            return functional.linear(features.float(), self.weight, self.bias)


def new_classifier(base_name: str, classes: int, **settings: Any) -> WordClassifier:
    base = load_roberta(base_name, given_base_folder())
    name = str(Path(base_name).absolute()) if Path(base_name).is_dir() else base_name
    return WordClassifier(ClassifierSettings(name, checksum_of(base), classes, **settings), base)


def load_classifier(
    stored: Mapping[str, Any], weights: bytes, bundle: str | Path, device: str
) -> WordClassifier:
    """`stored` is the manifest's copy of the settings."""
    settings, folder = ClassifierSettings(**stored), given_base_folder()
    base = load_roberta(settings.base, folder)
    require_same(base, settings.base_checksum, settings.base, folder, bundle)
    classifier = WordClassifier(settings, base)
    classifier.load_state_dict(load(weights))
    return classifier.place_on(device)
