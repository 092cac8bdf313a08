"""A line's translated pieces, joined with English punctuation and capitals."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.casing import capitalise_sentences
from pronoun_mt.translation.cutting import Mark, Piece
from pronoun_mt.translation.shields.protected import Protected
from pronoun_mt.translation.shields.stand_ins import HIDDEN

_ASCII: dict[int, int | str] = {
    **str.maketrans("。，、！？；：（）“”「」『』《》【】～", '.,,!?;:()""""\'\'""[]~'),
    **{ord("…"): "...", ord("\u3000"): " "},
}
_CLOSED = re.compile(r"""[.?!]["')]*$""")
_ENDING = re.compile(r"(?:[。，、！？；：.,!?;:…]|——)*$")
_LEADING = re.compile(r"[。，、！？；：,!?;:]+")
# Narration that says who spoke continues the quotation's sentence.
_SPEECH_TAG = re.compile(
    r"[^，。,：:]{0,14}?(?:[说說问問道喊叫答嚷吼]|嘀咕|嘟囔|低语|补充)[着了]?.?[。，,.]?\s*$"
)
_COMMON_OPENING = re.compile(r"(?:He|She|It|They|We|You|The|An?|His|Her|My|Said|Asked)\b")
_LINE_BREAKS = ("\\n", "\\r", "\\t", "<br>", "<br/>")


class Translated(NamedTuple):
    piece: Piece
    english: str  # with a HIDDEN for each of `hidden`
    hidden: Sequence[Protected]


def with_english_punctuation(text: str) -> str:
    if text.isascii():
        return text
    text = re.sub(r"(?<=[。，、！？；：])(?=\w)", " ", text.replace("……", "…"))
    return text.translate(_ASCII)


def with_english_stops(text: str) -> str:
    """For a line that was translated whole, which keeps its own quotation marks and ellipses."""
    return re.sub(r"[。，、！？；：]+\w?", lambda stop: with_english_punctuation(stop[0]), text)


def revealed(text: str, hidden: Sequence[Protected]) -> str:
    if not hidden:
        return text
    parts = text.split(HIDDEN)
    for index, item in enumerate(hidden, 1):
        if item.english.endswith(".") and not parts[index].startswith(".."):
            parts[index] = parts[index].removeprefix(".")  # at 3 p.m.
        opens = index == 1 and not parts[0] and item.kind == "number"
        english = item.english[:1].upper() + item.english[1:] if opens else item.english
        parts[index] = english + parts[index]
    return "".join(parts)


def join(parts: Sequence[Translated | Mark]) -> str:
    words: list[str] = []
    opens_sentence, is_glued = True, True
    spoken = [i for i, x in enumerate(parts) if not isinstance(x, Mark) and x.english]
    for index, part in enumerate(parts):
        previous = parts[index - 1] if index else None
        following = parts[index + 1] if index + 1 < len(parts) else None
        if isinstance(part, Mark):
            is_break = part.text in _LINE_BREAKS
            words += [" " * (part.opens and not is_glued and not is_break), part.text]
            is_glued = part.opens or index == 0
            continue
        source = part.piece.segment.text.strip()
        if _is_quote(previous, opens=True) and index > 1 and _introduces(parts[index - 2]):
            opens_sentence = True
        text = part.english
        if _is_quote(previous, opens=False) and _SPEECH_TAG.match(source):
            opens_sentence = False
            text = _COMMON_OPENING.sub(lambda x: x[0].lower(), text[:6], 1) + text[6:]
        if text and has_chinese(source):
            text = _punctuated(text, part.piece, following, is_last=index == spoken[-1])
            # A copied word, such as iPhone, keeps its case.
            is_copied = re.match(r"[A-Za-z]{2,}", text) and text.split()[0].strip(".,?!") in source
            text = _capitalised(text, opens_sentence and not is_copied)
            if isinstance(previous, Mark) and (leading := _LEADING.match(source)):
                text = f"{with_english_punctuation(leading[0])} {text.lstrip(',.;: ')}"
        if _is_quote(following, opens=False) and _is_tag(parts[index + 2 : index + 3]):
            text = re.sub(r"(?<!\.)\.$", ",", text)
        opens_sentence = bool(_CLOSED.search(text)) if text else opens_sentence
        text = revealed(text, part.hidden)
        if text := " ".join(filter(None, [*part.piece.before, text, *part.piece.after])):
            words += [" " * (not is_glued and text[0] not in ".,?!;:)"), text]
            is_glued = False
    return "".join(words)


def _is_quote(part: Translated | Mark | None, opens: bool) -> bool:
    return isinstance(part, Mark) and part == ('"', opens)


def _introduces(part: Translated | Mark) -> bool:
    return not isinstance(part, Mark) and part.piece.segment.text.rstrip().endswith(("：", ":"))


def _is_tag(parts: Sequence[Translated | Mark]) -> bool:
    return any(
        not isinstance(part, Mark) and _SPEECH_TAG.match(part.piece.segment.text.strip())
        for part in parts
    )


def _capitalised(text: str, opens_sentence: bool) -> str:
    # A hidden part counts as a word, so that the one after it gets no capital.
    return capitalise_sentences(text.replace(HIDDEN, "ǅ"), opens_sentence).replace("ǅ", HIDDEN)


def _punctuated(text: str, piece: Piece, following: Translated | Mark | None, is_last: bool) -> str:
    ending = _ENDING.search(piece.segment.text.strip()[-4:])
    mark = with_english_punctuation(ending[0].replace("——", "--")) if ending else ""
    if isinstance(following, Mark):  # the model saw a fragment, so the Chinese decides
        is_speech = _is_quote(following, opens=True)
        if mark == "." and text.endswith(("?", "!")):
            return text
        return text.rstrip(".,?!;: ") + ("," if is_speech and mark == ":" else mark)
    if is_last:
        is_open = mark in (".", "?", "!") and not _CLOSED.search(text)
        return text.rstrip(",;: ") + mark if is_open else text
    if piece.ends_sentence:
        return text if _CLOSED.search(text) else text.rstrip(",;:") + (mark[:1] or ".")
    return text if text.endswith(("?", "!")) else text.rstrip(".,;:") + ","
