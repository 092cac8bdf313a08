"""Quotation marks: where speech begins and ends, and whether the English has its marks."""

import re
from collections.abc import Iterator

_OPENERS, _CLOSERS = "“「", "”」"
_MARK = re.compile(rf'[{_OPENERS}{_CLOSERS}]|(?<![0-9])"|"(?=[\u4e00-\u9fff0-9])')
_QUOTED_WORDS = re.compile(r'[“「"][^“”「」"，。？！…,?!—]{1,12}[”」"]')
_AFTER_SPEECH = re.compile(r"\W|$|\w{0,4}[说說问問道]\b")
_SINGLE_PAIR = re.compile(r"(?<![A-Za-z])['‘].+['’](?![A-Za-z])")


def quotation_marks(text: str, with_quoted_words: bool) -> Iterator[tuple[int, bool]]:
    """Each mark's place, and whether it opens. A few words quoted in a sentence aren't speech."""
    is_open, position = False, 0
    for mark in _MARK.finditer(text):
        start = mark.start()
        if start < position:
            continue
        words = _QUOTED_WORDS.match(text, start) if mark[0] != '"' or not is_open else None
        if words and not with_quoted_words and not _stands_alone(words):
            position = words.end()
            continue
        ends_line = mark.end() == len(text)
        is_open = mark[0] in _OPENERS or (mark[0] == '"' and not is_open and not ends_line)
        yield start, is_open


def _stands_alone(words: re.Match[str]) -> bool:
    before = words.string[max(words.start() - 1, 0) : words.start()]
    is_speech = _AFTER_SPEECH.match(words.string, words.end()) and not before.isalnum()
    return before in ("：", ":") or bool(is_speech)


def has_its_marks(chinese: str, english: str) -> bool:
    """A line that opens a quotation for a later line to close is not judged."""
    opens = [is_open for _, is_open in quotation_marks(chinese, with_quoted_words=True)]
    if not opens or 2 * sum(opens) != len(opens) or not opens[0]:
        return True
    marks = sum(map(english.count, '"“”「」'))
    return marks % 2 == 0 and bool(marks or _SINGLE_PAIR.search(english))
