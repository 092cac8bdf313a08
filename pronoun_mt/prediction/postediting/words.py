"""A line of French as words and, where spaCy's French model is installed, their syntax."""

import importlib.util
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pronoun_mt.errors import FRENCH_PARSER
from pronoun_mt.prediction.postediting.word_classes import CLITICS, SUBJECTS
from pronoun_mt.prediction.tokenisation import FRENCH

_COMBINING = re.compile("[\u0300-\u036f]")
_HYPHENATED = re.compile(
    r"(.+?)(?:-t)?-(ils?|elles?|on|je|tu|nous|vous|ce|l[ea]s?)(?:-(moi|lui|leur|nous))?",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Word:
    index: int
    start: int
    written: str
    follows_its_verb: bool = False  # as in "a-t-il" and "rends-le"
    tag: str = ""  # these four are the parser's, in Universal Dependencies' terms
    relation: str = ""
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.cased = unicodedata.normalize("NFC", self.written).replace("’", "'")
        self.text = self.cased.lower()

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    def dependants(self, *relations: str) -> "list[Word]":
        """A relation stands for its subtypes too, as `aux` does for `aux:pass`."""
        return [child for child in self.children if child.relation.startswith(relations)]


def split_words(text: str) -> list[Word]:
    words: list[Word] = []
    # An accent that is saved apart from its letter must stay in its word.
    for token in FRENCH.finditer(_COMBINING.sub("_", text)):
        joined = _HYPHENATED.fullmatch(token[0])
        spans = [joined.span(n) for n in (1, 2, 3) if joined[n]] if joined else [(0, len(token[0]))]
        for start, end in spans:
            written = text[token.start() + start : token.start() + end]
            words.append(Word(len(words), token.start() + start, written, start > 0))
    return words


def has_parser() -> bool:
    return all(map(importlib.util.find_spec, ("spacy", FRENCH_PARSER)))


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(FRENCH_PARSER, exclude=["ner", "lemmatizer"])


def parse(lines: Sequence[Sequence[Word]]) -> None:
    """Fill in the words' syntax."""
    from spacy.tokens import Doc

    orders = [uninverted(words) for words in lines if words]
    docs = (Doc(_pipeline().vocab, words=_spelt_for_parser(words)) for words in orders)
    for words, doc in zip(orders, _pipeline().pipe(docs, batch_size=128), strict=True):
        for word, token in zip(words, doc, strict=True):
            word.tag, word.relation = token.pos_, token.dep_
            if token.head.i != token.i:
                word.head = words[token.head.i]
                word.head.children.append(word)
        correct_verb_groups(words)


def correct_verb_groups(words: Sequence[Word]) -> None:
    """After "je" come clitics and then a verb. The parser takes "je la ferme" for a noun phrase."""
    is_open = False
    for word in words:
        if is_open and word.text in ("le", "la", "les", "l'"):
            word.tag = "PRON"
        elif is_open and word.text not in CLITICS:
            is_tagged_wrongly = word.tag in ("NOUN", "PROPN", "ADJ") and word.text.isalpha()
            word.tag, is_open = "VERB" if is_tagged_wrongly else word.tag, False
        is_open |= word.text in ("je", "j'", "tu", "il", "on", "ils")


def uninverted(words: Sequence[Word]) -> list[Word]:
    """With each pronoun before its verb. The parser learnt from news, which asks few questions."""
    ordered: list[Word] = []
    for word in words:
        place = len(ordered) - word.follows_its_verb
        if word.follows_its_verb and word.text in SUBJECTS:
            while place > 0 and ordered[place - 1].text in CLITICS:
                place -= 1
        ordered.insert(place, word)
    return ordered


def _spelt_for_parser(words: Sequence[Word]) -> list[str]:
    """It would take a capital for a name, in a line of capitals or on a verb that has moved."""
    moved = {word.index - 1 for word in words if word.follows_its_verb}
    return [
        word.text if word.written.isupper() or word.index in moved else word.cased for word in words
    ]
