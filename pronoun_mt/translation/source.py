"""Chinese as the translator sees it, in training and in use.

A change here changes what every stored translation bundle is given.
"""

import re
import unicodedata

from pronoun_mt.text.pronouns import ABSTRACT, CONCRETE
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Pronoun, Segment

# An inserted pronoun is one symbol of its own, so the model can tell it from a written one.
MARKS = {pronoun: f"<{pronoun}>" for pronoun in CONCRETE}
SENTENCE_MARKS = "。?!"
# Stands before the mark of a pronoun that is less likely than this. Every vocabulary has the
# piece and no text gives it, so a model can learn it after its vocabulary is fixed.
DOUBT, _SURE = "<s>", 0.5
_MARK_PIECES = frozenset(MARKS.values())

_REWRITES = [
    (re.compile(r"[“”「」『』《》<>]"), '"'),
    (re.compile(r"[‘’]"), "'"),
    # Most training text marks a clause with a space, so every kind of pause becomes one.
    (re.compile(r"\.{2,}|[、;~—]|--+|[,:](?!\d)|(?<!\d)[,:]"), " "),
    (re.compile(r"(?<![a-z0-9])\.|\.$"), "。"),
    (re.compile(r"([。?!])[。?!]+"), r"\1"),
]


def source_text(segment: Segment) -> str:
    parts, position, text = [], 0, simplify(segment.text)
    for pronoun in segment.pronouns:
        # A reviewer may insert a word that has no mark, such as 您, which is then plain text.
        word = "" if pronoun.pronoun in ABSTRACT else simplify(pronoun.pronoun)
        parts += [_normalise(text[position : pronoun.offset]), MARKS.get(word, word)]
        position = pronoun.offset
    text = "".join(parts) + _normalise(text[position:])
    return " ".join(text.split()).removeprefix("- ").removeprefix("-")


def is_doubtful(pronoun: Pronoun) -> bool:
    """A pronoun with no probability was given by a person or a reference, and is trusted."""
    return pronoun.probability is not None and pronoun.probability < _SURE


def with_doubts(pieces: list[str], segment: Segment) -> list[str]:
    """`pieces` are those of `source_text(segment)`."""
    doubts = (is_doubtful(p) for p in segment.pronouns if simplify(p.pronoun) in MARKS)
    result = []
    for piece in pieces:
        if piece in _MARK_PIECES and next(doubts, False):
            result.append(DOUBT)
        result.append(piece)
    return result


def _normalise(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
