"""What a translation lost: numbers, names, terms, placeholders and quotation marks."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.splitting import Span
from pronoun_mt.translation.shields.matching import locate_quantities
from pronoun_mt.translation.shields.protected import Protected, find_protected
from pronoun_mt.translation.shields.quotes import has_its_marks

_CAPITALISED = re.compile(r"\b(?:(?:Mr|Mrs|Ms|Dr)\. )?[A-Z][a-zü]+(?:[ -][A-Z][a-zü]+){0,3}")
_LIKENESS = 0.6  # how much of a name's spelling another must share to be taken for it
_MOST_CANDIDATES = 20


class Loss(NamedTuple):
    kind: Literal["number", "name", "term", "placeholder", "quotation", "pronoun"]
    chinese: str  # as the line writes it
    expected: str  # the English that it should have become
    span: Span | None = None  # what stands in its place in the English, if that can be told
    is_guess: bool = False  # `expected` is our pinyin, and not a cast's spelling

    @property
    def message(self) -> str:
        if self.kind == "quotation":
            return "the English lacks a quotation mark"
        if self.kind == "placeholder":
            return f"the English must have {self.chinese} as often as the Chinese does"
        original = "" if self.chinese == self.expected else f" ({self.chinese})"
        return f"the English lacks the {self.kind} {self.expected}{original}"


def verify(chinese: str, english: str, cast: Cast | None = None) -> list[Loss]:
    """Give what `english` lost of one line, in any translation of it.

    A number may be in figures or in words, and a date or a time in any usual form. What was left
    in Chinese counts as kept.

    Args:
        chinese: The line, in either script.
        english: Its translation. Each `Loss.span` is an offset range in this.
        cast: The people and terms whose spellings are fixed. Other names are sought in pinyin.
    """
    return losses(chinese, find_protected(chinese, cast or Cast()), english)


def losses(chinese: str, protected: Sequence[Protected], english: str) -> list[Loss]:
    """`verify`, for a caller that has found what is protected already."""
    found: list[Loss] = []
    if protected:
        found += _lost_numbers(chinese, protected, english)
        found += _lost_names(chinese, protected, english)
        found += _lost_placeholders(protected, english)
    if not has_its_marks(chinese, english):
        found.append(Loss("quotation", "“”", '""'))
    return found


def _lost_numbers(chinese: str, protected: Sequence[Protected], english: str) -> Iterator[Loss]:
    quantities = [item.quantity for item in protected if item.quantity]
    if not quantities:
        return
    # The digits of \N[2], of a link or of "Unit 7" in a cast stand for nothing else.
    for other in {item.english for item in protected if not item.quantity}:
        if any(map(str.isdigit, other)):
            english = english.replace(other, " " * len(other))
    for quantity, located in zip(quantities, locate_quantities(quantities, english), strict=True):
        written = chinese[quantity.start : quantity.end]
        if not located.kept and (written.isascii() or written not in english):
            yield Loss("number", written, quantity.english, located.span)


def _lost_names(chinese: str, protected: Sequence[Protected], english: str) -> Iterator[Loss]:
    names = {x.english: x for x in protected if x.kind in ("name", "term")}
    for name in names.values():
        written = chinese[name.start : name.end]
        if not _has_name(english, name) and written not in english:
            span = _likeliest(name.english, english, names.keys())
            kind: Literal["name", "term"] = "name" if name.kind == "name" else "term"
            yield Loss(kind, written, name.english, span, name.is_guess)


def _has_name(english: str, name: Protected) -> bool:
    if name.is_guess:
        # Lin Xiaoyu may be Xiaoyu or Lin Xiao-yu, and Mr. Huang may be Huang.
        letters = name.english.split()[-1].replace("'", "")
        pattern = "[-' ]?".join("[üuv]" if x == "ü" else re.escape(x) for x in letters)
        return re.search(rf"(?<![A-Za-z]){pattern}(?![a-z])", english, re.IGNORECASE) is not None
    spelling = re.escape(name.english.replace("’", "'"))
    # A term may open a sentence, or be plural. A name keeps its capitals: Hope is not hope.
    pattern = f"(?i:{spelling})(?:e?s)?" if name.kind == "term" else f"(?i:{spelling})"
    matches = re.finditer(rf"(?<![A-Za-z]){pattern}(?![A-Za-z])", english.replace("’", "'"))
    return any(
        name.kind == "term" or x[0][0] in (name.english[0], x[0][0].upper()) for x in matches
    )


def _likeliest(spelling: str, english: str, others: Collection[str]) -> Span | None:
    """Where the English has the name in another spelling."""
    best, least = None, _LIKENESS
    for words in itertools.islice(_CAPITALISED.finditer(english), _MOST_CANDIDATES):
        # Its first word may have a capital only because it opens the sentence.
        starts = [words.start(), *(words.start() + x.end() for x in re.finditer(" ", words[0]))]
        for start in starts:
            text = english[start : words.end()]
            likeness = max(
                SequenceMatcher(None, text.lower(), order.lower()).ratio()
                for order in (spelling, " ".join(reversed(spelling.split())))
            )
            if likeness > least and text not in others:
                best, least = (start, words.end()), likeness
    return best


def _lost_placeholders(protected: Sequence[Protected], english: str) -> Iterator[Loss]:
    wanted = Counter(
        x.english for x in protected if x.kind in ("placeholder", "formatting", "link")
    )
    for text in sorted(wanted, key=len, reverse=True):  # %1 is also the start of %10
        if english.count(text) != wanted[text]:
            yield Loss("placeholder", text, text)
        english = english.replace(text, " ")
