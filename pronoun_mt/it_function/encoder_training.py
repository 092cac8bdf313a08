"""Training the "it" classifier on a pretrained encoder."""

import random
from collections.abc import Iterable, Iterator

import torch

from pronoun_mt.it_function.corpora import Document
from pronoun_mt.it_function.labels import IT_LABELS
from pronoun_mt.it_function.passages import passages
from pronoun_mt.pretrained.classifier import WordClassifier
from pronoun_mt.pretrained.fitting import Example, fit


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
