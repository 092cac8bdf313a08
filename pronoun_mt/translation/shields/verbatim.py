"""Text that is copied and not translated: links, words in other scripts, and long numbers.

A small model garbles what it spells out, so it sees and writes one placeholder for each.
"""

import re
from collections.abc import Sequence

from pronoun_mt.text.links import LINK
from pronoun_mt.text.segment import Segment, substitute

PLACEHOLDERS = "\ue000\ue001\ue002\ue003"

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿぁ-ヿ가-힣"
_WORD = rf"[{_LETTER}0-9]*(?:[-_.'’/+&][{_LETTER}0-9]+)*"
VERBATIM = re.compile(
    rf"{LINK}|(?<![0-9])[0-9]*[{_LETTER}]{_WORD}(?: [{_LETTER}]{_WORD})*"
    rf"|[0-9]{{6,}}|[{PLACEHOLDERS}]"
)
# A change here changes what every stored bundle that reads shields is given.
_HINTS = {
    **{"number": "0{}", "money": "{}元", "percent": "{}%", "discount": "{}折", "ordinal": "第{}"},
    **{"year": "{}年", "month": "{}月", "date": "{}日", "time": "{}点"},
}
_PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")


def conceal(segment: Segment, pattern: re.Pattern[str]) -> tuple[Segment, list[str]]:
    """The segment with placeholders, and what each stands for. Repeats share one."""
    originals: list[str] = []
    edits = []
    for match in pattern.finditer(segment.text):
        if match[0] not in originals and len(originals) < len(PLACEHOLDERS):
            originals.append(match[0])
        if match[0] in originals:
            edits.append((*match.span(), PLACEHOLDERS[originals.index(match[0])]))
    return substitute(segment, edits), originals


def hinted(placeholder: str, form: str) -> str:
    """The placeholder with a sign of what it stands for, from which "on" or "at" follows."""
    return _HINTS.get(form, "{}").format(placeholder)


def reveal(english: str, originals: Sequence[str]) -> str:
    """Put the originals back. One that the model left out goes at the end."""
    words = dict(zip(PLACEHOLDERS, originals, strict=False))
    missing = [word for placeholder, word in words.items() if placeholder not in english]
    spaced = re.sub(rf"(?<=[\w{PLACEHOLDERS}])(?=[{PLACEHOLDERS}])", " ", english)
    return " ".join([*_PLACEHOLDER.sub(lambda m: words.get(m[0], ""), spaced).split(), *missing])
