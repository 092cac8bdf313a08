"""The gender and number of French words, and each one's form in the other gender."""

import json
from collections import defaultdict
from typing import NamedTuple

from pronoun_mt.prediction.lexicon import FEMININE, MASCULINE

BUNDLE, KIND, INFLECTIONS, WEIGHTS = (
    "en-fr-postedit",
    "postediting",
    "inflections.json",
    "weights.json",
)


class Agreement(NamedTuple):
    gender: str
    plural: bool

    @property
    def opposite(self) -> "Agreement":
        return self._replace(gender=MASCULINE if self.gender == FEMININE else FEMININE)


class Inflections:
    """From the JSON that docs/formats.md describes."""

    def __init__(self, text: str | bytes) -> None:
        stored = json.loads(text)
        self.either_gender = frozenset(stored["either_gender"])
        self.participles = frozenset(stored["participles"])
        self.finite_verbs = frozenset(stored["finite_verbs"])  # those spelt like an adjective
        self._usual = frozenset(stored["usual"])  # "petite", and not "p'tite"
        self.nouns = {word: tag for tag, words in stored["nouns"].items() for word in words}
        self._opposites: dict[tuple[str, Agreement], list[str]] = defaultdict(list)
        for plural, pairs in enumerate((stored["singular"], stored["plural"])):
            for masculine, feminine in map(str.split, pairs):
                self._opposites[masculine, Agreement(MASCULINE, bool(plural))].append(feminine)
                self._opposites[feminine, Agreement(FEMININE, bool(plural))].append(masculine)

    def opposites(self, word: str, agreement: Agreement) -> list[str]:
        """Of an adjective or a participle. None unless the word shows that gender and number."""
        forms = self._opposites.get((word, agreement), [])
        return [form for form in forms if form in self._usual] or forms

    def is_adjective(self, word: str) -> bool:
        """A participle counts as one."""
        forms = (Agreement(g, plural) for g in (MASCULINE, FEMININE) for plural in (False, True))
        return word in self.either_gender or any((word, x) in self._opposites for x in forms)
