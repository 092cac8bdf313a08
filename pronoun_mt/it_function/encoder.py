"""The "it" classifier on a pretrained encoder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.torch import save

from pronoun_mt.bundles.folders import Folder
from pronoun_mt.it_function.labels import IT_LABELS
from pronoun_mt.it_function.passages import passages
from pronoun_mt.it_function.protocol import ENCODER_SETTINGS, InContext, Labels
from pronoun_mt.pretrained.classifier import WordClassifier, load_classifier
from pronoun_mt.pretrained.passages import Passage

_WEIGHTS = "it.safetensors"
_TOKEN = re.compile(r"(?<=\w)['’]\w+|\w+|\S")


@dataclass
class EncoderItModel:
    network: WordClassifier
    class_bias: Sequence[float]  # added to the logits, to lift the rare classes

    @classmethod
    def load(cls, bundle: Folder, device: str) -> "EncoderItModel":
        settings, weights = bundle.manifest["settings"], bundle.file(_WEIGHTS).read_bytes()
        network = load_classifier(settings[ENCODER_SETTINGS], weights, bundle.path, device)
        return cls(network, settings["it_class_bias"])

    def save(self, folder: Path) -> Mapping[str, Any]:
        (folder / _WEIGHTS).write_bytes(save(self.network.halved_weights()))
        return {ENCODER_SETTINGS: asdict(self.network.settings), "it_class_bias": self.class_bias}

    def tokenise(self, text: str) -> list[tuple[int, str]]:
        return [(token.start(), token[0]) for token in _TOKEN.finditer(text)]

    def label_sentences(self, sentences: Sequence[InContext]) -> Iterator[Labels]:
        its = [[i for i, word in enumerate(x.words) if word.lower() == "it"] for x in sentences]
        found: list[Passage] = []
        for (before, own), positions in zip(sentences, its, strict=True):
            words = [word for sentence in (*before, own) for word in sentence] if positions else []
            places = [len(words) - len(own) + position for position in positions]
            found += passages(words, places, [len(words)] * len(places))
        rows = iter(self.probabilities(found))
        for positions in its:
            chances = zip(positions, rows, strict=False)
            yield {at: (IT_LABELS[row.argmax()], float(row.max())) for at, row in chances}

    def probabilities(self, found: Sequence[Passage]) -> NDArray[np.float64]:
        scores = np.exp(self.network.log_probabilities(found) + np.array(self.class_bias))
        return np.asarray(scores / scores.sum(1, keepdims=True))
