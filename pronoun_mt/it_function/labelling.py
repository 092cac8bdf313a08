"""Labelling each "it" in plain text, or in the English of a task file."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from pronoun_mt.it_function.classifier import ItClassifier
from pronoun_mt.it_function.features import Instance, instances
from pronoun_mt.it_function.labels import ItLabel, ItLine
from pronoun_mt.it_function.parsing import parse, pipeline
from pronoun_mt.prediction.task_files import Sentence
from pronoun_mt.text.segment import ends_document

_BLOCK = 512
Tokens = Sequence[str]


def label_text(classifier: ItClassifier, lines: Iterable[str]) -> Iterator[ItLine]:
    tokenise, remaining = pipeline().make_doc, iter(lines)
    previous: Tokens = []
    while block := list(itertools.islice(remaining, _BLOCK)):
        tokens = [
            [] if ends_document(x) else [t for t in tokenise(x) if not t.is_space] for x in block
        ]
        words = [[token.text for token in line] for line in tokens]
        labels = _label(classifier, list(zip([previous, *words], words, strict=False)))
        previous = words[-1]
        for text, line, found in zip(block, tokens, labels, strict=True):
            yield ItLine(text, tuple(ItLabel(line[i].idx, *result) for i, result in found.items()))


def label_task_sentences(
    classifier: ItClassifier,
    sentences: Iterable[Sentence],
    cache: dict[tuple[str, str], dict[int, str]] | None = None,
) -> Iterator[dict[int, str]]:
    """For each sentence, labels by source position. Only one with an "it" slot is parsed."""
    known = {} if cache is None else cache
    pairs = itertools.pairwise(itertools.chain([Sentence([], [])], sentences))
    while block := list(itertools.islice(pairs, _BLOCK)):
        keys, wanted = [], {}
        for before, sentence in block:
            previous = before.source if before.document == sentence.document else []
            keys.append(key := (" ".join(previous), " ".join(sentence.source)))
            if key not in known and any(
                sentence.source[s.source].lower() == "it" for s in sentence.slots
            ):
                wanted[key] = previous, sentence.source
        for key, found in zip(wanted, _label(classifier, list(wanted.values())), strict=True):
            known[key] = {position: label for position, (label, _) in found.items()}
        yield from (known.get(key, {}) for key in keys)


def _label(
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
