"""Chinese as the translator sees it, in training and in use.

A change here changes what every stored translation bundle is given.
"""

import re
import unicodedata

from pronoun_mt.documents.pronouns import CONCRETE
from pronoun_mt.documents.segment import Segment

# An inserted pronoun is one symbol of its own, so the model can tell it from a written one.
MARKS = {pronoun: f"<{pronoun}>" for pronoun in CONCRETE}
SENTENCE_MARKS = "。?!"

_REWRITES = [
    (re.compile(r"[“”「」『』《》<>]"), '"'),
    (re.compile(r"[‘’]"), "'"),
    # Most training text marks a clause with a space, so every kind of pause becomes one.
    (re.compile(r"\.{2,}|[、;~—]|--+|[,:](?!\d)|(?<!\d)[,:]"), " "),
    (re.compile(r"(?<![a-z0-9])\.|\.$"), "。"),
    (re.compile(r"([。?!])[。?!]+"), r"\1"),
]


def source_text(segment: Segment) -> str:
    parts, position = [], 0
    for pronoun in segment.pronouns:
        parts += [
            _normalise(segment.text[position : pronoun.offset]),
            MARKS.get(pronoun.pronoun, ""),
        ]
        position = pronoun.offset
    text = "".join(parts) + _normalise(segment.text[position:])
    return " ".join(text.split()).removeprefix("- ").removeprefix("-")


def _normalise(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
