"""Opening a bundle that holds adapters and heads, together with its base."""

from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.pretrained.base import load_base, require_same
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.networks.calibration import Calibration, stored_calibration
from pronoun_mt.recovery.networks.encoder.network import EncoderNetwork, EncoderSettings


class EncoderModel(NamedTuple):
    network: EncoderNetwork
    threshold: float
    translation_threshold: float
    calibration: Calibration | None


def load_encoder(name: str | Path, base_folder: Path | None) -> EncoderModel:
    bundle = open_model(name, formats.MODEL_KIND)
    with bundle.reading():
        stored = bundle.manifest["settings"]
        settings = EncoderSettings(**stored["network"])
        base = load_base(settings.base, base_folder)
        require_same(base, settings.base_checksum, settings.base, base_folder, name)
        network = EncoderNetwork(settings, base).eval()
        network.load_state_dict(load_file(bundle.file(formats.WEIGHTS)))
        thresholds = float(stored["threshold"]), float(stored["translation_threshold"])
        return EncoderModel(network, *thresholds, stored_calibration(stored))
