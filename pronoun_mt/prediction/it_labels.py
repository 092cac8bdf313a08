"""The "it" classifier's labels for the English of a task file."""

import itertools
from collections.abc import Iterable, Iterator

from pronoun_mt.it_function.classifier import ItClassifier
from pronoun_mt.it_function.labelling import BLOCK, label_pairs
from pronoun_mt.prediction.task_files import Sentence


def label_task_sentences(
    classifier: ItClassifier,
    sentences: Iterable[Sentence],
    cache: dict[tuple[str, str], dict[int, str]] | None = None,
) -> Iterator[dict[int, str]]:
    """For each sentence, labels by source position. Only one with an "it" slot is parsed."""
    known = {} if cache is None else cache
    pairs = itertools.pairwise(itertools.chain([Sentence([], [])], sentences))
    while block := list(itertools.islice(pairs, BLOCK)):
        keys, wanted = [], {}
        for before, sentence in block:
            previous = before.source if before.document == sentence.document else []
            keys.append(key := (" ".join(previous), " ".join(sentence.source)))
            if key not in known and any(
                sentence.source[s.source].lower() == "it" for s in sentence.slots
            ):
                wanted[key] = previous, sentence.source
        for key, found in zip(wanted, label_pairs(classifier, list(wanted.values())), strict=True):
            known[key] = {position: label for position, (label, _) in found.items()}
        yield from (known.get(key, {}) for key in keys)
