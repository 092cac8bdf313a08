"""Opening a recovery bundle."""

import json
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.errors import InputError
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.networks.architectures import ARCHITECTURES, build_network
from pronoun_mt.recovery.networks.calibration import Calibration, stored_calibration
from pronoun_mt.recovery.networks.network import Network
from pronoun_mt.recovery.networks.vocabulary import Vocabulary


class RecoveryModel(NamedTuple):
    architecture: str
    network: Network
    vocabulary: Vocabulary
    labels: list[str]
    threshold: float
    translation_threshold: float
    calibration: Calibration | None


def load_model(name: str | Path | None) -> RecoveryModel:
    bundle = open_model(name or formats.DEFAULT_MODEL, formats.MODEL_KIND)
    with bundle.reading():
        settings, labels = bundle.manifest["settings"], bundle.manifest["labels"]
        architecture = settings["architecture"]
        if architecture not in ARCHITECTURES:
            raise InputError(f"{bundle.path} is a {architecture} model; upgrade pronoun-mt")
        network = build_network(architecture, settings["network"]).eval()
        network.load_state_dict(load_file(bundle.file(formats.WEIGHTS)))
        words = json.loads(bundle.file(formats.VOCABULARY).read_bytes())
        if (len(labels), len(words)) != (
            network.settings.label_count,
            network.settings.vocabulary_size,
        ):
            raise ValueError("its labels or its vocabulary don't match its network")
        return RecoveryModel(
            architecture,
            network,
            Vocabulary(words, network.reads_characters),
            labels,
            float(settings["threshold"]),
            float(settings["translation_threshold"]),
            stored_calibration(settings),
        )
