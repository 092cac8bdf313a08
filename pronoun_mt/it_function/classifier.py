"""The trained maximum-entropy classifier."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pronoun_mt.it_function.features import Instance, instances
from pronoun_mt.it_function.labels import IT_LABELS
from pronoun_mt.it_function.parsing import parse, pipeline
from pronoun_mt.it_function.protocol import InContext, Labels, Tokens

MODEL_KIND, MODEL_FILE, DEFAULT_MODEL = "it", "it.json", "en-it"

Weights = dict[str, list[float]]  # a feature's weight for each class
BIAS = "bias"


def probabilities(weights: Weights, features: Mapping[str, float]) -> list[float]:
    scores = list(weights[BIAS])
    for name, value in features.items():
        for index, weight in enumerate(weights.get(name, ())):
            scores[index] += weight * value
    exponentials = [math.exp(score - max(scores)) for score in scores]
    return [value / sum(exponentials) for value in exponentials]


@dataclass
class ItClassifier:
    weights: Weights
    non_referential: Weights  # two classes; the second is "pleonastic"
    verb_subjects: dict[str, str]  # from VerbNet
    event_subjects: dict[str, float]
    uses_previous_label: bool

    @classmethod
    def from_json(cls, text: str | bytes) -> "ItClassifier":
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    def save(self, folder: Path) -> Mapping[str, Any]:
        (folder / MODEL_FILE).write_text(self.to_json(), encoding="utf-8")
        return {}

    def tokenise(self, text: str) -> list[tuple[int, str]]:
        return [(x.idx, x.text) for x in pipeline().make_doc(text) if not x.is_space]

    def label_sentences(self, sentences: Sequence[InContext]) -> Iterator[Labels]:
        """Parsing is slow, so little is parsed but the sentences with an "it"."""
        pairs = [(tuple(x.before[-1]) if x.before else (), tuple(x.words)) for x in sentences]
        needed: dict[tuple[str, ...], None] = {}
        for previous, words in pairs:
            if _holds(words, "it"):
                needed[words] = None
                if _holds(previous, "that"):
                    needed[previous] = None
        docs = dict(zip(needed, parse(needed), strict=True))
        for previous, words in pairs:
            found = instances(docs[words], previous, docs.get(previous)) if words in docs else []
            yield dict(zip((x.position for x in found), self.label(found), strict=True))

    def label(
        self, sentence: Sequence[Instance], oracle: Mapping[int, str] | None = None
    ) -> Iterator[tuple[str, float]]:
        """A label and its probability for each "it". `oracle` gives the true previous labels."""
        previous = None
        for instance in sentence:
            nada = non_referential_probability(self.non_referential, instance.patterns)
            scores = probabilities(self.weights, self.features(instance, nada, previous))
            label = IT_LABELS[scores.index(max(scores))]
            yield label, max(scores)
            previous = label if oracle is None else oracle.get(instance.position)

    def features(self, instance: Instance, nada: float, previous: str | None) -> dict[str, float]:
        features = dict.fromkeys([*instance.features, *instance.extras], 1.0)
        features[f"verbnet={self.verb_subjects.get(instance.head, 'unknown')}"] = 1  # 13
        # Scaled up, so that regularisation doesn't hold them back against the many indicators.
        features["event_subject"] = 10 * self.event_subjects.get(instance.head, 0)  # 15
        features["non_referential"] = 3 * nada  # 16
        if self.uses_previous_label and previous:
            features[f"previous_label={previous}"] = 1
        return features


def non_referential_probability(weights: Weights, patterns: Iterable[str]) -> float:
    return probabilities(weights, dict.fromkeys(patterns, 1.0))[1]


def _holds(words: Tokens, wanted: str) -> bool:
    return any(word.lower() == wanted for word in words)
