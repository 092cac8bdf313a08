"""The trained maximum-entropy classifier."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.it_function.features import Instance
from pronoun_mt.it_function.labels import IT_LABELS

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
    def load(cls, model: str | Path | None = None) -> "ItClassifier":
        bundle = open_model(model or DEFAULT_MODEL, MODEL_KIND)
        with bundle.reading():
            return cls.from_json(bundle.file(MODEL_FILE).read_bytes())

    @classmethod
    def from_json(cls, text: str | bytes) -> "ItClassifier":
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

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
