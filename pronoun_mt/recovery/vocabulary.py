"""Ids for words and labels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pronoun_mt.documents.pronouns import ABSTRACT, CONCRETE
from pronoun_mt.recovery.segmentation import BREAK

LABELS = ("none", *CONCRETE, *ABSTRACT)
NO_PRONOUN = 0
UNLABELLED = -100

_SPECIALS = ("<unk>", "</s>", BREAK)
UNKNOWN_ID, END_ID, BREAK_ID = range(3)


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def most_common(cls, sentences: Iterable[Sequence[str]], size: int) -> "Vocabulary":
        """Words seen once are left out, so that the unknown word gets trained."""
        counts = Counter(word for sentence in sentences for word in sentence if word != BREAK)
        common = counts.most_common(size - len(_SPECIALS))
        return cls([*_SPECIALS, *(word for word, count in common if count > 1)])

    def encode(self, words: Sequence[str]) -> list[int]:
        """One id per slot: the words, then the end token."""
        return [self._ids.get(word, UNKNOWN_ID) for word in words] + [END_ID]
