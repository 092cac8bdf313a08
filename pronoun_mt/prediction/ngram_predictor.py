"""Scoring each class of each slot with KenLM, by a joint search over a sentence's slots."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.ngram.model import LanguageModel, State
from pronoun_mt.prediction import ngram_text
from pronoun_mt.prediction.classes import FRENCH, OTHER, class_of
from pronoun_mt.prediction.ngram_text import Stretch
from pronoun_mt.prediction.task_files import Sentence

_BEAM = 32


class _Choice(NamedTuple):
    label: int
    words: tuple[str, ...]
    penalty: float = 0.0


@dataclass
class NgramPredictor:
    model: LanguageModel
    order: int
    # The target-only baseline tries these words, and nothing. None means source-aware.
    fillers: Sequence[str] | None = None
    none_penalty: float = 0.0

    def log_probabilities(
        self, sentences: Sequence[Sentence], style: str, it_labels: Sequence[Mapping[int, str]]
    ) -> NDArray[np.float64]:
        """[slots, classes], unnormalised: the best joint score that gives the slot that class."""
        rows: list[list[float]] = []
        for sentence, labels in zip(sentences, it_labels, strict=True):
            choices = list(map(self._choices, ngram_text.source_pronouns(sentence, labels)))
            for stretch in ngram_text.stretches(sentence, style, self.order):
                rows += self._search(stretch, [choices[slot] for slot in stretch.slots])
        return np.reshape(np.multiply(rows, math.log(10)), (-1, len(FRENCH)))

    def _choices(self, pronoun: str) -> list[_Choice]:
        if self.fillers is None:
            return [
                _Choice(index, ngram_text.source_aware_filler(pronoun, label))
                for index, label in enumerate(FRENCH)
            ]
        words = [_Choice(FRENCH.index(class_of(word) or OTHER), (word,)) for word in self.fillers]
        return [*words, _Choice(FRENCH.index(OTHER), (), self.none_penalty)]

    def _search(self, stretch: Stretch, choices: list[list[_Choice]]) -> Iterator[list[float]]:
        """Viterbi forward and then backward, over the language model's states."""
        _, first = self.model.advance(self.model.start(), stretch.between[0])
        best: dict[State, float] = {first: 0.0}
        layers = []
        for index, options in enumerate(choices, 1):
            after = stretch.between[index] + ["</s>"] * (index == len(choices))
            edges, reached = [], dict[State, float]()
            for state, so_far in heapq.nlargest(_BEAM, best.items(), key=lambda item: item[1]):
                for choice in options:
                    score, following = self.model.advance(state, [*choice.words, *after])
                    score -= choice.penalty
                    edges.append((state, so_far, choice.label, score, following))
                    reached[following] = max(reached.get(following, -math.inf), so_far + score)
            layers.append(edges)
            best = reached

        remaining, rows = dict.fromkeys(best, 0.0), []
        for edges in reversed(layers):
            row, earlier = [-math.inf] * len(FRENCH), dict[State, float]()
            for state, so_far, label, score, following in edges:
                rest = score + remaining.get(following, -math.inf)
                row[label] = max(row[label], so_far + rest)
                earlier[state] = max(earlier.get(state, -math.inf), rest)
            # A class that fell off the beam is unlikely, not impossible.
            rows.append([max(value, max(row) - 20) for value in row])
            remaining = earlier
        return reversed(rows)
