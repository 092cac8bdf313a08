"""More to learn from a passage, by taking out some of its written pronouns and pauses."""

from collections.abc import Sequence

import numpy as np

from pronoun_mt.recovery.networks.passages import Passage
from pronoun_mt.recovery.networks.vocabulary import BREAK_ID, LABELS
from pronoun_mt.recovery.protocol import NO_PRONOUN
from pronoun_mt.text.pronouns import PERSONAL

# These two are most of all pronouns, and the rarer ones have more to teach.
COMMON, COMMON_FACTOR = ("我", "你"), 0.5


class Deletion:
    """A deleted pronoun's label comes after all of `LABELS`, in the order of `CONCRETE`."""

    def __init__(self, words: Sequence[str], pronoun_rate: float, pause_rate: float) -> None:
        self._persons = np.array([PERSONAL.index(w) if w in PERSONAL else -1 for w in words])
        self._is_possessive = np.array([word == "的" for word in words])
        self._rates = (
            pronoun_rate * (self._persons >= 0) * np.where(np.isin(words, COMMON), COMMON_FACTOR, 1)
        )
        self._rates[BREAK_ID] = pause_rate

    def __call__(
        self, passage: Passage, labels: np.ndarray, rng: np.random.Generator
    ) -> tuple[Passage, np.ndarray]:
        """`labels` has one for each of the passage's words, the context's too."""
        words, labels = passage.words, labels.copy()
        utterance = np.arange(len(passage.lengths)).repeat(passage.lengths)
        drawn = (rng.random(len(words)) < self._rates[words]) & (labels == NO_PRONOUN)
        scored = (utterance >= passage.first) & (utterance < passage.last)

        # An end token always follows a word, so none of these steps leaves the utterance.
        places = np.flatnonzero(drawn & scored & (words != BREAK_ID))
        possessive = self._is_possessive[words[places + 1]]
        heirs = places + 1 + possessive
        free = (labels[heirs] == NO_PRONOUN) & (labels[places + 1] == NO_PRONOUN)
        free &= self._persons[words[heirs]] < 0
        places, possessive, heirs = places[free], possessive[free], heirs[free]
        labels[heirs] = len(LABELS) + self._persons[words[places]] + len(PERSONAL) * possessive

        kept = ~(drawn & (words == BREAK_ID) & (labels == NO_PRONOUN))
        kept[places] = kept[places[possessive] + 1] = False
        lengths = np.bincount(utterance[kept], minlength=len(passage.lengths))
        return passage._replace(words=words[kept], lengths=lengths), labels[kept]
