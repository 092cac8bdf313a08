"""Correcting a "he" or "she" that the translator guessed."""

import re

from pronoun_mt.cast.cast import SHE
from pronoun_mt.text.english import NOT_NOUNS

_FEMININE = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
_MASCULINE = {"she": "he", "her": "his", "hers": "his", "herself": "himself"}
_WITHOUT_A_NOUN = {"his": "hers", "her": "him"}
_WORD_AND_NEXT = re.compile(r"\b([A-Za-z]+)\b(?=\s*(\w+|.?))")


def with_gender(english: str, gender: str) -> str:
    forms = _FEMININE if gender == SHE else _MASCULINE

    def corrected(match: re.Match[str]) -> str:
        old, following = match[1].lower(), match[2].lower()
        if old not in forms or match[1].isupper():
            return match[1]
        has_noun = following.isalnum() and following not in NOT_NOUNS
        new = forms[old] if has_noun else _WITHOUT_A_NOUN.get(old, forms[old])
        return new.capitalize() if match[1][0].isupper() else new

    return _WORD_AND_NEXT.sub(corrected, english)
