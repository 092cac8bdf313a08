"""What an encoder reads for a slot: the English around it, then the French with a mask."""

from collections.abc import Iterable, Iterator, Mapping

from pronoun_mt.prediction.formats import LEMMATISED
from pronoun_mt.prediction.reinflection import reinflect
from pronoun_mt.prediction.task_files import Sentence
from pronoun_mt.pretrained.passages import BREAK, MASK, Passage

_ENGLISH_BEFORE, _ENGLISH_AFTER = 24, 10
_FRENCH_BEFORE, _FRENCH_AFTER = 40, 10
_OTHER_SLOT = "_"


def passages(
    sentences: Iterable[Sentence], style: str, genders: Mapping[str, str]
) -> Iterator[Passage]:
    """One for each slot. Its question reads the mask and the English pronoun."""
    english: list[str] = []
    french: list[str] = []
    document = None
    for sentence in sentences:
        if sentence.document != document:
            english, french, document = [], [], sentence.document
        words = reinflect(sentence, genders) if style == LEMMATISED else list(sentence.target)
        for slot in sentence.slots:
            words[slot.target] = _OTHER_SLOT
        english = english[-_ENGLISH_BEFORE:] + sentence.source
        french = french[-_FRENCH_BEFORE:] + words
        for slot in sentence.slots:
            source = len(english) - len(sentence.source) + slot.source
            yield _passage(english, source, french, len(french) - len(words) + slot.target)


def _passage(english: list[str], source: int, french: list[str], target: int) -> Passage:
    start = max(source - _ENGLISH_BEFORE, 0)
    before = [
        *english[start : source + 1 + _ENGLISH_AFTER],
        BREAK,
        *french[max(target - _FRENCH_BEFORE, 0) : target],
    ]
    after = french[target + 1 : target + 1 + _FRENCH_AFTER]
    return Passage([*before, MASK, *after], [(len(before), source - start)])
