"""Label excerpts with a large recoverer's probabilities, for `prepare recovery --soft-labelled`.

Usage: python recipes/teach.py MODEL FILE... > LABELS. The files' documents are shuffled together.

The model decides where a pronoun is missing, so a projected label that it doesn't back is dropped.
One that it backs makes its person likelier, since the translator knew who was meant.
"""

import itertools
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery.networks.encoder.backend import load_backend
from pronoun_mt.recovery.protocol import RecoveryBackend
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.segment import Pronoun, Segment, ends_document

LEAST_PROBABILITY = 0.002
PROJECTED_ODDS = 3.0
NEAR = 2  # characters between a slot and a projected label


def taught(backend: RecoveryBackend, document: Sequence[Segment]) -> list[Segment]:
    slots = backend.score(Chunk([], document, []))
    labels = backend.labels[1:]
    persons = np.array([label.removesuffix("的") for label in labels])
    found: list[list[Pronoun]] = [[] for _ in document]
    rows = zip(slots.lines, slots.offsets.tolist(), slots.probabilities[:, 1:], strict=True)
    for line, offset, probabilities in rows:
        near = (p.pronoun for p in document[line].pronouns if abs(p.offset - offset) <= NEAR)
        if projected := [word.removesuffix("的") for word in near]:
            weighted = probabilities * np.where(np.isin(persons, projected), PROJECTED_ODDS, 1)
            probabilities = weighted * probabilities.sum() / weighted.sum()
        for label in np.flatnonzero(probabilities >= LEAST_PROBABILITY).tolist():
            found[line].append(Pronoun(offset, labels[label], float(probabilities[label])))
    return [Segment(x.text, tuple(p), x.speaker) for x, p in zip(document, found, strict=True)]


def main(model: str, paths: Sequence[Path]) -> None:
    # A second reading is a little better, and would halve the text that there is time for.
    backend = load_backend(model, given_base_folder(), "auto", reads_twice=False)
    lines = itertools.chain.from_iterable(map(read_labelled, paths))
    runs = itertools.groupby(lines, lambda line: ends_document(line.text))
    documents = [list(run) for is_boundary, run in runs if not is_boundary]
    random.Random(1).shuffle(documents)
    for document in documents:
        print(*map(format_jsonl, taught(backend, document)), "", sep="\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
