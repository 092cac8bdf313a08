"""How often an encoder, without its partner, names the projected person in unseen passages.

Usage: PYTHONPATH=recipes python eval/recovery_who.py CORPUS MODEL... CORPUS is the folder of
projected labels that the large recoverer's recipe leaves. Each model is compared with the first.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from excerpts import passages, worth
from tables import row, table

from pronoun_mt import Segment
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.metrics.bootstrap import estimate
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery.networks.encoder.backend import EncoderBackend
from pronoun_mt.recovery.networks.encoder.bundle import load_encoder
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.pronouns import PERSONAL

# Passages, the fewest pronouns in each, and the most `worth`, which is less than training asks for.
SAMPLES = {"dialogue": (330, 3, 4.5), "classics": (150, 2, 4)}


def unseen(path: Path, count: int, fewest: int, most_worth: float) -> list[Segment]:
    poor = [
        passage
        for passage in passages(read_labelled(path))
        if worth(passage) <= most_worth and sum(len(line.pronouns) for line in passage) >= fewest
    ]
    random.Random(5).shuffle(poor)
    return [line for passage in poor[:count] for line in [*passage, Segment("")]]


def alone(model: str) -> EncoderBackend:
    loaded = load_encoder(model, given_base_folder())._replace(calibration=None)
    loaded.network.settings = replace(loaded.network.settings, partner="")
    loaded.network.freeze(quantise=True)
    return EncoderBackend(loaded)


def hits(backend: EncoderBackend, lines: Sequence[Segment]) -> Iterator[int]:
    slots = backend.score(Chunk([], [Segment(line.text) for line in lines], []))
    by_person = slots.probabilities[:, 1:].reshape(-1, 2, len(PERSONAL)).sum(1)
    places = zip(slots.lines.tolist(), slots.offsets.tolist(), strict=True)
    named = dict(zip(places, by_person.argmax(1), strict=True))
    for number, line in enumerate(lines):
        for pronoun in line.pronouns:
            person = pronoun.pronoun.removesuffix("的")
            if person in PERSONAL and (number, pronoun.offset) in named:
                yield PERSONAL[named[number, pronoun.offset]] == person


def main(corpus: Path, models: Sequence[str]) -> None:
    print(*table("Text", "Model", "Places", "Right", "Gain"), sep="\n")
    for name, sample in SAMPLES.items():
        lines = unseen(corpus / f"{name}.tagged", *sample)
        results = [list(hits(alone(model), lines)) for model in models]
        for model, own in zip(models, results, strict=True):
            gains = [(new - old, 1) for new, old in zip(own, results[0], strict=True)]
            gain = estimate(gains, lambda total: 100 * total[0] / total[1])
            print(row(name, Path(model).name, len(own), f"{100 * sum(own) / len(own):.1f}", gain))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
