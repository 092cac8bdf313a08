"""Training the "it" classifier on a pretrained encoder."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from pronoun_mt.it_function.corpora import Document
from pronoun_mt.it_function.encoder import EncoderItModel
from pronoun_mt.it_function.labels import IT_LABELS
from pronoun_mt.it_function.passages import passages
from pronoun_mt.it_function.training import BALANCE, require_every_label
from pronoun_mt.pretrained.classifier import new_classifier
from pronoun_mt.pretrained.fitting import Example, fit

_LEARNING_RATE = 5e-4
_FEWEST_PASSAGES = 2000  # a small corpus is gone through again until this many have been read


def examples_of(document: Document) -> Iterator[Example]:
    words: list[str] = []
    starts = [0]
    for sentence in document.sentences:
        words += sentence
        starts.append(len(words))
    places = sorted(document.labels)
    classes = (IT_LABELS.index(document.labels[place]) for place in places)
    positions = [starts[sentence] + token for sentence, token in places]
    for passage in passages(words, positions, [starts[sentence + 1] for sentence, _ in places]):
        yield Example(passage, [next(classes) for _ in passage.questions])


def fit_encoder(
    documents: Sequence[Document], base: str, device: str, checkpoints: Path | None
) -> EncoderItModel:
    counts = Counter(label for document in documents for label in document.labels.values())
    require_every_label(counts)
    examples, rng = [x for document in documents for x in examples_of(document)], random.Random(0)
    passes = math.ceil(_FEWEST_PASSAGES / len(examples))
    shuffled = [x for _ in range(passes) for x in rng.sample(examples, len(examples))]
    torch.manual_seed(0)
    network = new_classifier(base, len(IT_LABELS)).place_on(device)
    fit(network, shuffled, _LEARNING_RATE, checkpoints)
    bias = [round(-BALANCE * math.log(counts[label] / counts.total()), 4) for label in IT_LABELS]
    return EncoderItModel(network, bias)
