"""Lemmas made to look a little more like French, which is what an encoder has learnt from.

Gender comes from the lexicon, and number from the aligned English. Neither tells of the slots.
"""

from collections.abc import Mapping

from pronoun_mt.prediction.features import is_plural
from pronoun_mt.prediction.formats import LEMMATISED
from pronoun_mt.prediction.lexicon import FEMININE
from pronoun_mt.prediction.task_data import target_words
from pronoun_mt.prediction.task_files import Sentence

# Each one's feminine and plural.
_DETERMINERS = {
    "le": ("la", "les"),
    "un": ("une", "des"),
    "ce": ("cette", "ces"),
    "au": ("à la", "aux"),
    "mon": ("ma", "mes"),
    "ton": ("ta", "tes"),
    "son": ("sa", "ses"),
    "notre": ("notre", "nos"),
    "votre": ("votre", "vos"),
    "leur": ("leur", "leurs"),
}
_VERBS = {"être": ("est", "sont"), "avoir": ("a", "ont")}
_REACH = 2  # from a determiner to its noun, and from a slot to its verb


def reinflect(sentence: Sentence, genders: Mapping[str, str]) -> list[str]:
    lemmas, links = target_words(sentence, LEMMATISED), sentence.links
    words = list(lemmas)
    for position, lemma in enumerate(lemmas):
        before = range(position - 1, max(position - 1 - _REACH, -1), -1)
        if lemma in _VERBS:
            words[position] = _VERBS[lemma][any(lemmas[j] == "REPLACE_they" for j in before)]
        elif lemma in genders:
            plural = position in links and is_plural(sentence.source[links[position]])
            if plural and lemma[-1] not in "sxz":
                words[position] += "s"
            determiner = next((j for j in before if lemmas[j] in _DETERMINERS), None)
            if determiner is not None and (plural or genders[lemma] == FEMININE):
                words[determiner] = _DETERMINERS[lemmas[determiner]][plural]
    return words
