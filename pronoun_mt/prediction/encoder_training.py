"""Task files and a neural predictor → a bundle that adds a pretrained encoder to it."""

import logging
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.errors import InputError
from pronoun_mt.prediction import formats, task_data
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.passages import passages
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.task_files import read_sentences
from pronoun_mt.prediction.tuning import read_validation, tune
from pronoun_mt.pretrained.classifier import new_classifier
from pronoun_mt.pretrained.fitting import Example, fit

logger = logging.getLogger(__name__)

_FILLERS = (
    ("ce", "c"), ("elle",), ("elles",), ("il",), ("ils",), ("cela", "ça"), ("on",), ("le", "qui"),
)  # fmt: skip
_LEARNING_RATE = 5e-4
# A class's share of the sample is its count to this power: macro recall needs the rare ones.
_BALANCE = 0.35


@dataclass(frozen=True)
class EncoderOptions:
    base: str
    partner: str
    slots: int
    checkpoints: Path
    device: str = "auto"


def train_encoder(
    data: Path, output: Path, options: EncoderOptions, details: Mapping[str, Any]
) -> None:
    check_replaceable(output, formats.MODEL_KIND)
    partner, validation = Predictor(options.partner, "cpu"), read_validation(data)
    if "network" not in partner.settings or "encoder" in partner.settings:
        raise InputError(f"{options.partner} must be a model from `train prediction`")
    torch.manual_seed(0)
    network = new_classifier(options.base, len(FRENCH), words_read=2, fillers=_FILLERS)

    paths, rng = task_data.task_files(data, "train"), random.Random(0)
    examples: list[Example] = []
    for path in paths:
        logger.info("sampling %s", path.name)
        examples += _sample(path, -(-options.slots // len(paths)), partner.lexicon.nouns, rng)
    if not examples:
        raise InputError(f"the train files in {data} have no slots")
    rng.shuffle(examples)
    fit(network.place_on(options.device), examples, _LEARNING_RATE, options.checkpoints)

    counts = Counter(example.classes[0] for example in examples)
    settings = {
        **partner.settings,
        "encoder": asdict(network.settings),
        "encoder_class_counts": [counts[index] for index in range(len(FRENCH))],
        "styles": {name: {**x, "encoder_weight": 0.5} for name, x in partner.styles.items()},
    }
    manifest = {**details, "labels": FRENCH, "settings": settings}
    with tempfile.TemporaryDirectory() as scratch:
        untuned = Path(scratch, "bundle")
        with create_folder(untuned, formats.MODEL_KIND, manifest) as folder:
            for name in partner.bundle.manifest["files"]:
                shutil.copyfile(partner.bundle.file(name), folder / name)
            (folder / formats.ENCODER_WEIGHTS).write_bytes(save(network.halved_weights()))
        tune(untuned, validation, output, options.device)


def _sample(path: Path, size: int, genders: Mapping[str, str], rng: random.Random) -> list[Example]:
    classes = [FRENCH.index(x) for line in task_data.read_labelled_file(path) for x in line.classes]
    counts = Counter(classes)
    # Weighted sampling without replacement: the earliest of independent exponential clocks.
    clocks = [rng.expovariate(counts[label] ** (_BALANCE - 1)) for label in classes]
    chosen = set(sorted(range(len(classes)), key=clocks.__getitem__)[:size])
    sentences = read_sentences(path, task_data.doc_ids_of(path))
    found = passages(sentences, task_data.style_of_file(path), genders)
    return [Example(x, [classes[index]]) for index, x in enumerate(found) if index in chosen]
