"""The spec of a bundle on a pretrained encoder. It imports no torch until it is loaded."""

from dataclasses import dataclass
from pathlib import Path

from pronoun_mt.bundles.folders import digest_of, find_model, model_path, read_manifest
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery.networks.encoder.tiling import CONTEXT
from pronoun_mt.recovery.protocol import RecoveryBackend

ARCHITECTURE = "pretrained_encoder"


@dataclass(frozen=True)
class EncoderBundle:
    location: str | Path
    base_folder: Path | None
    context = CONTEXT

    def load(self, device: str) -> RecoveryBackend:
        from pronoun_mt.recovery.networks.encoder.backend import load_backend

        return load_backend(self.location, self.base_folder, device)

    def fingerprint(self) -> str:
        # The manifest holds the base's checksum, so it doesn't matter where the base is.
        network = read_manifest(model_path(self.location))["settings"].get("network", {})
        return " ".join(map(digest_of, filter(None, [self.location, network.get("partner")])))


def parse_encoder_bundle(option: str | Path) -> EncoderBundle | None:
    location = find_model(option)
    match read_manifest(model_path(location)):
        case {"settings": {"architecture": architecture}} if architecture == ARCHITECTURE:
            return EncoderBundle(location, given_base_folder())
    return None
