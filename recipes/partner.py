"""Give an encoder's bundle a partner, and calibrate the two together.

Usage: python recipes/partner.py MODEL PARTNER WEIGHT TWIN TUNING OUT

MODEL has trained on all the gold labels. TWIN is the same but for those of TUNING, a tagged file,
so it is the one that sets the calibration and the thresholds.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from pronoun_mt.bundles.folders import create_folder, open_model
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.networks.calibration import tune_slots
from pronoun_mt.recovery.networks.encoder.backend import EncoderBackend
from pronoun_mt.recovery.networks.encoder.bundle import load_encoder
from pronoun_mt.text.chunks import Chunk


def main(model: str, partner: str, weight: float, twin: str, tuning: Path, out: Path) -> None:
    loaded = load_encoder(twin, given_base_folder())._replace(calibration=None)
    network = loaded.network
    network.settings = replace(network.settings, partner=partner, partner_weight=weight)
    network.freeze(quantise=True)
    gold = list(read_labelled(tuning))
    tuned = tune_slots(EncoderBackend(loaded).score(Chunk([], gold, [])), gold)
    print(tuned, file=sys.stderr)

    bundle = open_model(model, formats.MODEL_KIND)
    details = {key: value for key, value in bundle.manifest.items() if key != "files"}
    details["settings"]["network"] |= {"partner": partner, "partner_weight": weight}
    details["settings"] |= {
        "threshold": tuned.threshold,
        "translation_threshold": tuned.translation_threshold,
        "calibration": tuned.calibration._asdict(),
    }
    with create_folder(out, formats.MODEL_KIND, details) as folder:
        shutil.copyfile(bundle.file(formats.WEIGHTS), folder / formats.WEIGHTS)


if __name__ == "__main__":
    model, partner, weight, twin, tuning, out = sys.argv[1:]
    main(model, partner, float(weight), twin, Path(tuning), Path(out))
