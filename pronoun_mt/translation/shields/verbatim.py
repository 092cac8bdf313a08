"""The symbols that a bundle sees and writes in place of what it would garble."""

import re

PLACEHOLDERS = "\ue000\ue001\ue002\ue003"

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿぁ-ヺー-ヿ가-힣"
_REST = rf"[{_LETTER}0-9]*(?:[-_.'’/+&][{_LETTER}0-9]+)*"
# Words in other scripts, with the digits that touch them: iPhone 15 Pro, 3.5GB.
FOREIGN_WORDS = re.compile(
    rf"(?:(?<![0-9.])[$¥]?[0-9]+(?:\.[0-9]+)?)?[{_LETTER}]{_REST}"
    rf"(?:(?: [0-9]+)? [{_LETTER}]{_REST})*"
)
# A change here changes what every stored bundle that reads shields is given.
_HINTS = {
    **{"number": "0{}", "money": "{}元", "percent": "{}%", "discount": "{}折", "ordinal": "第{}"},
    **{"year": "{}年", "month": "{}月", "date": "{}日", "time": "{}点"},
}


def hinted(placeholder: str, form: str) -> str:
    """The placeholder with a sign of what it stands for, from which "on" or "at" follows."""
    return _HINTS.get(form, "{}").format(placeholder)
