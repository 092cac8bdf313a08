"""Each slot as a row of ids: the words around it on both sides, and its possible antecedents."""

from array import array
from collections import deque
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.prediction.formats import LEMMATISED
from pronoun_mt.prediction.lexicon import DETERMINERS, EITHER, FEMININE, MASCULINE, Lexicon, suffix
from pronoun_mt.prediction.task_data import target_words
from pronoun_mt.prediction.task_files import Sentence

LEFT, RIGHT = 6, 10
WINDOW = LEFT + 1 + RIGHT
CANDIDATES = 12
EARLIER_SENTENCES = 3
PADDING, UNKNOWN = 0, 1

# A row is the style, the source window, the target window, then the candidates, nearest first.
TARGET_FIELDS = 3  # word, suffix, gender
CANDIDATE_FIELDS = 9  # those, the words before and after, English word, plural, rank, distance
WIDTH = 1 + WINDOW + WINDOW * TARGET_FIELDS + CANDIDATES * CANDIDATE_FIELDS
MAX_RANK = 4

_GENDER_IDS = {None: 0, EITHER: 1, MASCULINE: 2, FEMININE: 3}
_PRONOUNS = {"il": MASCULINE, "ils": MASCULINE, "elle": FEMININE, "elles": FEMININE}
_IRREGULAR_PLURALS = frozenset("people children men women teeth feet mice they them".split())


class Featuriser:
    def __init__(self, lexicon: Lexicon) -> None:
        self.source_ids, self.target_ids, self.suffix_ids = (
            {word: index for index, word in enumerate(words, UNKNOWN + 1)}
            for words in (lexicon.source, lexicon.target, lexicon.suffixes)
        )
        self.genders = lexicon.nouns | _PRONOUNS

    def rows(self, sentences: Iterable[Sentence], style: str) -> NDArray[np.int16]:
        """[slots, WIDTH]"""
        values = array("h")
        recent: deque[_Encoded] = deque(maxlen=EARLIER_SENTENCES + 1)
        for sentence in sentences:
            if recent and recent[0].sentence.document != sentence.document:
                recent.clear()
            current = _Encoded(sentence, style, self)
            recent.appendleft(current)
            for slot in sentence.slots:
                values.append(style == LEMMATISED)
                values.extend(current.source[slot.source : slot.source + WINDOW])
                for word in current.target[slot.target : slot.target + WINDOW]:
                    values.extend(word)
                candidates = [
                    (*fields, distance)
                    for distance, earlier in enumerate(recent)
                    for position, fields in reversed(earlier.nouns)
                    if distance or position < slot.target
                ][:CANDIDATES]
                for candidate in candidates:
                    values.extend(candidate)
                values.extend([PADDING] * CANDIDATE_FIELDS * (CANDIDATES - len(candidates)))
        return np.array(values, dtype=np.int16).reshape(-1, WIDTH)


class _Encoded:
    """A sentence's ids, worked out when first needed. Both sides are padded for the windows."""

    def __init__(self, sentence: Sentence, style: str, ids: Featuriser) -> None:
        self.sentence, self.ids = sentence, ids
        self.french = target_words(sentence, style)

    @cached_property
    def source(self) -> list[int]:
        words = [self.ids.source_ids.get(word.lower(), UNKNOWN) for word in self.sentence.source]
        return [PADDING] * LEFT + words + [PADDING] * RIGHT

    @cached_property
    def target(self) -> list[tuple[int, int, int]]:
        words = [
            (
                self.ids.target_ids.get(word, UNKNOWN),
                self.ids.suffix_ids.get(suffix(word), UNKNOWN),
                _GENDER_IDS[self.ids.genders.get(word)],
            )
            for word in self.french
        ]
        blank = (PADDING, PADDING, PADDING)
        return [blank] * LEFT + words + [blank] * RIGHT

    @cached_property
    def nouns(self) -> list[tuple[int, tuple[int, ...]]]:
        links = self.sentence.links
        nouns: list[tuple[int, tuple[int, ...]]] = []
        for position, word in enumerate(self.french):
            determined = position > 0 and self.french[position - 1] in DETERMINERS
            if word in self.ids.genders or (determined and word not in self.ids.target_ids):
                before, own, after = self.target[position + LEFT - 1 : position + LEFT + 2]
                linked = links.get(position)
                english = PADDING if linked is None else self.source[linked + LEFT]
                # A lemma has lost its number, but its English word hasn't.
                plural = 0 if linked is None else 1 + is_plural(self.sentence.source[linked])
                rank = min(len(nouns), MAX_RANK)
                nouns.append((position, (*own, before[0], after[0], english, plural, rank)))
        return nouns


def is_plural(english: str) -> bool:
    word = english.lower()
    return word in _IRREGULAR_PLURALS or (
        word.endswith("s") and not word.endswith(("ss", "us", "is"))
    )
