"""What is counted from the training files: vocabularies, noun genders and a lexical table."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from pronoun_mt.alignment.lexical import lexical_table
from pronoun_mt.prediction.formats import INFLECTED
from pronoun_mt.prediction.task_data import target_words
from pronoun_mt.prediction.task_files import Sentence

MASCULINE, FEMININE, EITHER = "m", "f", "?"
_GENDERED = {
    **dict.fromkeys(("le", "un", "ce", "cet", "du", "au"), MASCULINE),
    **dict.fromkeys(("la", "une", "cette", "sa", "ma", "ta"), FEMININE),
}
DETERMINERS = frozenset(_GENDERED) | frozenset(
    "l' les des ces aux son mon ton ses mes tes notre nos votre vos leur leurs".split()
)
_SOURCE_SIZE, _TARGET_SIZE, _SUFFIX_SIZE = 8000, 14000, 1500
# A word is a noun if at least this share of its uses follow a determiner.
_MIN_NOUN_SHARE = 0.15


@dataclass
class Lexicon:
    source: list[str]
    target: list[str]
    suffixes: list[str]
    nouns: dict[str, str]  # with their genders
    translations: dict[str, dict[str, float]]  # English → French → probability

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Lexicon":
        return cls(**json.loads(text))


def suffix(word: str) -> str:
    return word[-3:]


def count_lexicon(sentences: Iterable[tuple[Sentence, str]]) -> Lexicon:
    """From sentences and their styles. Lemmas hide gender, so only inflected files teach it."""
    source: Counter[str] = Counter()
    target: Counter[str] = Counter()
    determined: Counter[tuple[str, str]] = Counter()
    links: Counter[tuple[str, str]] = Counter()
    for sentence, style in sentences:
        english, french = [w.lower() for w in sentence.source], target_words(sentence, style)
        source.update(english)
        target.update(french)
        determined.update(
            (word, _GENDERED.get(before, EITHER) if style == INFLECTED else EITHER)
            for before, word in itertools.pairwise(french)
            if before in DETERMINERS
        )
        if style == INFLECTED:
            links.update((english[i], french[j]) for j, i in sentence.links.items())
    suffixes: Counter[str] = Counter()
    for word, count in target.items():
        suffixes[suffix(word)] += min(count, 50)
    return Lexicon(
        _most_common(source, _SOURCE_SIZE),
        _most_common(target, _TARGET_SIZE),
        _most_common(suffixes, _SUFFIX_SIZE),
        _nouns(determined, target),
        lexical_table(links),
    )


def _most_common(counts: Counter[str], size: int) -> list[str]:
    return [word for word, count in counts.most_common(size) if count > 1]


def _nouns(determined: Counter[tuple[str, str]], counts: Counter[str]) -> dict[str, str]:
    def gender(word: str) -> str:
        masculine, feminine = determined[word, MASCULINE], determined[word, FEMININE]
        if masculine > 3 * feminine or feminine > 3 * masculine:
            return MASCULINE if masculine > feminine else FEMININE
        return EITHER

    nouns = {}
    for word in sorted({word for word, _ in determined if word[0].isalpha()} - DETERMINERS):
        uses = sum(determined[word, kind] for kind in (MASCULINE, FEMININE, EITHER))
        if uses >= _MIN_NOUN_SHARE * counts[word]:
            # Plural determiners show no gender, so ask the singular.
            singular = word[:-3] + "al" if word.endswith("aux") else word.removesuffix("s")
            forms = (word, singular, word.removesuffix("x"))
            nouns[word] = next((g for g in map(gender, forms) if g != EITHER), EITHER)
    return nouns
