"""The "it" classifier on a pretrained encoder."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pronoun_mt.bundles.folders import Folder
from pronoun_mt.it_function.labels import IT_LABELS
from pronoun_mt.it_function.passages import passages

if TYPE_CHECKING:
    from pronoun_mt.pretrained.classifier import WordClassifier

WEIGHTS = "encoder.safetensors"
Tokens = Sequence[str]


class EncoderClassifier:
    def __init__(self, network: "WordClassifier") -> None:
        self.network = network

    @classmethod
    def load(cls, bundle: Folder, settings_key: str, file: str, device: str) -> "EncoderClassifier":
        from pronoun_mt.pretrained.classifier import load_classifier

        with bundle.reading():
            stored, weights = bundle.manifest["settings"][settings_key], bundle.file(file).read_bytes()
            return cls(load_classifier(stored, weights, bundle.path, device))
