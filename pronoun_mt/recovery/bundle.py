"""Opening a recovery bundle."""

import json
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.ndpr import NDPR, NDPRSettings
from pronoun_mt.recovery.vocabulary import Vocabulary


class RecoveryModel(NamedTuple):
    network: NDPR
    vocabulary: Vocabulary
    labels: list[str]
    threshold: float
    translation_threshold: float


def load_model(name: str | Path | None) -> RecoveryModel:
    bundle = open_model(name or formats.DEFAULT_MODEL, formats.MODEL_KIND)
    with bundle.reading():
        settings, labels = bundle.manifest["settings"], bundle.manifest["labels"]
        network = NDPR(NDPRSettings(**settings["network"])).eval()
        network.load_state_dict(load_file(bundle.file(formats.WEIGHTS)))
        vocabulary = Vocabulary(json.loads(bundle.file(formats.VOCABULARY).read_bytes()))
        sizes = network.settings.label_count, network.settings.vocabulary_size
        if (len(labels), len(vocabulary.words)) != sizes:
            raise ValueError("its labels or its vocabulary don't match its network")
        thresholds = (float(settings[key]) for key in ("threshold", "translation_threshold"))
        return RecoveryModel(network, vocabulary, labels, *thresholds)
