"""Labelling each "it" in English text."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from pronoun_mt.bundles.folders import Folder, open_model
from pronoun_mt.it_function.classifier import DEFAULT_MODEL, MODEL_FILE, MODEL_KIND, ItClassifier
from pronoun_mt.it_function.labels import ItLabel, ItLine
from pronoun_mt.it_function.protocol import (
    EARLIER_SENTENCES,
    ENCODER_SETTINGS,
    InContext,
    ItModel,
    Tokens,
)
from pronoun_mt.text.segment import ends_document

BLOCK = 512


def load_it_model(model: str | Path | None = None, device: str = "auto") -> ItModel:
    return it_model_in(open_model(model or DEFAULT_MODEL, MODEL_KIND), device)


def it_model_in(bundle: Folder, device: str) -> ItModel:
    with bundle.reading():
        if ENCODER_SETTINGS not in bundle.manifest["settings"]:
            return ItClassifier.from_json(bundle.file(MODEL_FILE).read_bytes())
        from pronoun_mt.it_function.encoder import EncoderItModel

        return EncoderItModel.load(bundle, device)


def label_text(classifier: ItModel, lines: Iterable[str]) -> Iterator[ItLine]:
    remaining, before = iter(lines), deque[Tokens](maxlen=EARLIER_SENTENCES)
    while block := list(itertools.islice(remaining, BLOCK)):
        tokens = [[] if ends_document(text) else classifier.tokenise(text) for text in block]
        sentences = []
        for line in tokens:
            sentences.append(InContext(tuple(before), [word for _, word in line]))
            if line:
                before.append(sentences[-1].words)
            else:
                before.clear()
        labels = classifier.label_sentences(sentences)
        for text, line, found in zip(block, tokens, labels, strict=True):
            yield ItLine(text, tuple(ItLabel(line[i][0], *result) for i, result in found.items()))
