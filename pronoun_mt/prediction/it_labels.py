"""The "it" classifier's labels for the English of a task file."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator

from pronoun_mt.it_function.labelling import BLOCK
from pronoun_mt.it_function.protocol import EARLIER_SENTENCES, InContext, ItModel, Tokens
from pronoun_mt.prediction.task_files import Sentence


def label_task_sentences(
    classifier: ItModel,
    sentences: Iterable[Sentence],
    cache: dict[tuple[str, ...], dict[int, str]] | None = None,
) -> Iterator[dict[int, str]]:
    """For each sentence, labels by source position. Only one with an "it" slot is read."""
    known, remaining = {} if cache is None else cache, _in_context(sentences)
    while block := list(itertools.islice(remaining, BLOCK)):
        keys = [x and tuple(map(" ".join, (*x.before, x.words))) for x in block]
        wanted = {
            key: x for key, x in zip(keys, block, strict=True) if x and key and key not in known
        }
        labels = classifier.label_sentences(list(wanted.values()))
        for key, found in zip(wanted, labels, strict=True):
            known[key] = {position: label for position, (label, _) in found.items()}
        yield from (known[key] if key else {} for key in keys)


def _in_context(sentences: Iterable[Sentence]) -> Iterator[InContext | None]:
    for _, document in itertools.groupby(sentences, lambda sentence: sentence.document):
        before = deque[Tokens](maxlen=EARLIER_SENTENCES)
        for sentence in document:
            has_it = any(sentence.source[slot.source].lower() == "it" for slot in sentence.slots)
            yield InContext(tuple(before), sentence.source) if has_it else None
            before.append(sentence.source)
