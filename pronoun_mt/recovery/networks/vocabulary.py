"""Ids for words and labels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pronoun_mt.text.pronouns import ABSTRACT, CONCRETE
from pronoun_mt.text.segmentation import BREAK

LABELS = ("none", *CONCRETE, *ABSTRACT)
LABEL_IDS = {label: index for index, label in enumerate(LABELS[1:], 1)}
UNLABELLED = -100

_SPECIALS = ("<unk>", "</s>", BREAK)
UNKNOWN_ID, END_ID, BREAK_ID = range(3)


class Vocabulary:
    def __init__(self, words: Sequence[str], backs_off: bool = False) -> None:
        """With `backs_off`, an unknown word is read as its last character, or else its first."""
        self._backs_off = backs_off
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def by_frequency(
        cls, train: Iterable[Sequence[str]], valid: Iterable[Sequence[str]], limit: int
    ) -> tuple["Vocabulary", int]:
        """Every word, since a model being fine-tuned may know it, and how many a new model takes.

        A new model leaves out words seen once, so that the unknown word gets trained.
        """
        counts = Counter(word for sentence in train for word in sentence)
        counts.update({word: 0 for sentence in valid for word in sentence})
        del counts[BREAK]
        size = min(limit, len(_SPECIALS) + sum(count > 1 for count in counts.values()))
        return cls([*_SPECIALS, *(word for word, _ in counts.most_common())]), size

    def encode(self, words: Sequence[str]) -> list[int]:
        """One id per slot: the words, then the end token."""
        return [self._ids.get(word) or self._unknown(word) for word in words] + [END_ID]

    def _unknown(self, word: str) -> int:
        characters = (word[-1:], word[:1]) if self._backs_off else ()
        return next((self._ids[c] for c in characters if c in self._ids), UNKNOWN_ID)
