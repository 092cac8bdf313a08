"""Putting stand-ins into a piece of Chinese, and the real English into its translation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.text.segment import Segment, substitute
from pronoun_mt.translation.shields.protected import Protected
from pronoun_mt.translation.shields.verbatim import hinted
from pronoun_mt.translation.shields.ways import Way

HIDDEN = "\ufff9"  # holds a protected part's place while a line is cut up

# A model may add a unit that the real English has, or a currency that the Chinese never named.
_MONEY = r"(?:[ -](?:dollars?|bucks?|yuan|euros?|RMB)\b)?"
_UNIT_AFTER = {
    **{"money": _MONEY, "number": _MONEY, "percent": r"(?: ?%| per ?cent\b)?"},
    **{"discount": r"(?: ?%| per ?cent\b)?(?: off\b)?", "ordinal": "(?:st|nd|rd|th)?"},
    "time": r"(?::00)?(?: o'clock| ?[ap]\.m\.)?",
}


class Disguised(NamedTuple):
    segment: Segment
    meanings: dict[str, Protected]  # by stand-in


def disguise(piece: Segment, hidden: Sequence[Protected], way: Way) -> Disguised:
    """`piece` has a `HIDDEN` for each of `hidden`, and no more than the way has stand-ins."""
    if not hidden:
        return Disguised(piece, {})
    meanings: dict[str, Protected] = {}
    by_english: dict[str, str] = {}
    edits = []
    for mark, item in zip(re.finditer(HIDDEN, piece.text), hidden, strict=True):
        text = item.english
        if way.stand_ins:
            # Repeats of a name share one, since English may use a pronoun for the second.
            key = text if item.kind in ("name", "term", "word") else f"\0{mark.start()}"
            text = by_english.setdefault(key, way.stand_ins[len(by_english) % len(way.stand_ins)])
            meanings[text] = item
            if way.hints and item.kind == "number" and item.quantity:
                text = hinted(text, item.quantity.form)
        follows_another = piece.text[mark.start() - 1 : mark.start()] == HIDDEN
        edits.append((*mark.span(), " " * (follows_another and text.isascii()) + text))
    return Disguised(substitute(piece, edits), meanings)


def marked(english: str, piece: Disguised, way: Way) -> tuple[str, list[Protected]]:
    """The translation with a `HIDDEN` for each stand-in that it has, and what each stands for."""
    if not way.stand_ins or (english.isascii() and not piece.meanings):
        return english, []
    english = english.replace(HIDDEN, "")
    places = []
    for stand_in in way.stand_ins:
        item = piece.meanings.get(stand_in)
        if stand_in.isascii() and not item:
            continue
        form = item.quantity.form if item and item.kind == "number" and item.quantity else ""
        sign = r"(?:(?:US)?[$£€] ?)?" if form in ("money", "number") else ""
        pattern = f"{sign}{stand_in}{_UNIT_AFTER.get(form, '')}"
        matches = list(re.finditer(pattern, english, re.IGNORECASE))
        may_repeat = item and item.kind in ("name", "term", "word")
        places += [(*x.span(), item if may_repeat or x is matches[0] else None) for x in matches]
    places.sort(key=lambda place: place[0])
    edits = [(start, end, HIDDEN if item else "") for start, end, item in places]
    text = substitute(Segment(english), edits).text
    text = re.sub(rf"(?<=[\w{HIDDEN}])(?={HIDDEN})|(?<={HIDDEN})(?!s\b)(?=\w)", " ", text)
    return " ".join(text.split()), [item for _, _, item in places if item]
