"""The small network that says which source an English pronoun has. It runs without torch."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.checking.features import Sources
from pronoun_mt.checking.persons import Person

CHECKER_KIND, DEFAULT_CHECKER, WEIGHTS = "checker", "zh-en-checker", "weights.safetensors"


class SourceNetwork:
    def __init__(self, model: str = DEFAULT_CHECKER) -> None:
        bundle = open_model(model, CHECKER_KIND)
        with bundle.reading():
            stored = load_file(bundle.file(WEIGHTS))
        self._weights = {name: weights.astype(np.float32) for name, weights in stored.items()}

    def probabilities(self, sources: Sources) -> NDArray[np.float64]:
        """One for each source. They sum to 1."""
        cues = self._weights["cues.weight"][sources.cues].sum(0)  # [persons + cue features]
        by_person, cue_features = cues[: len(Person)], cues[len(Person) :]
        shared = self._layer("shared", np.concatenate([sources.shared, cue_features]))  # [hidden]
        hidden = np.maximum(self._layer("own", np.array(sources.own)) + shared, 0)
        hidden = np.maximum(self._layer("middle", hidden), 0)  # [sources, hidden]
        scores = self._layer("score", hidden)[:, 0] + by_person[sources.persons]  # [sources]
        weights = np.exp(scores - scores.max())
        return np.asarray(weights / weights.sum())

    def _layer(self, name: str, inputs: NDArray[np.float64]) -> NDArray[np.float64]:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
