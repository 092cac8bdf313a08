"""Labelling each "it" in English text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from pronoun_mt.it_function.classifier import ItClassifier
from pronoun_mt.it_function.features import Instance, instances
from pronoun_mt.it_function.labels import ItLabel, ItLine
from pronoun_mt.it_function.parsing import parse, pipeline
from pronoun_mt.text.segment import ends_document

BLOCK = 512
Tokens = Sequence[str]


def label_text(classifier: ItClassifier, lines: Iterable[str]) -> Iterator[ItLine]:
    tokenise, remaining = pipeline().make_doc, iter(lines)
    previous: Tokens = []
    while block := list(itertools.islice(remaining, BLOCK)):
        tokens = [
            [] if ends_document(x) else [t for t in tokenise(x) if not t.is_space] for x in block
        ]
        words = [[token.text for token in line] for line in tokens]
        labels = label_pairs(classifier, list(zip([previous, *words], words, strict=False)))
        previous = words[-1]
        for text, line, found in zip(block, tokens, labels, strict=True):
            yield ItLine(text, tuple(ItLabel(line[i].idx, *result) for i, result in found.items()))


def label_pairs(
    classifier: ItClassifier, pairs: Sequence[tuple[Tokens, Tokens]]
) -> Iterator[dict[int, tuple[str, float]]]:
    """Labels for the second sentence of each pair. Parsing is slow, so little else is parsed."""
    needed: dict[tuple[str, ...], None] = {}
    for previous, words in pairs:
        if _holds(words, "it"):
            needed[tuple(words)] = None
            if _holds(previous, "that"):
                needed[tuple(previous)] = None
    docs = dict(zip(needed, parse(needed), strict=True))
    for previous, words in pairs:
        doc = docs.get(tuple(words))
        found: list[Instance] = (
            [] if doc is None else instances(doc, previous, docs.get(tuple(previous)))
        )
        yield dict(zip((i.position for i in found), classifier.label(found), strict=True))


def _holds(words: Tokens, wanted: str) -> bool:
    return any(word.lower() == wanted for word in words)
