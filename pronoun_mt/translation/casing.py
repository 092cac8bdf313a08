"""English case. The model learns each word in its usual form; sentences get their capital after."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(
    r"(?P<opening>(?:^|[.?!]\s)[^A-Za-z0-9\ue000-\ue003]*)?(?<![A-Za-z'])(?P<word>[A-Za-z]+)"
)
_FIRST_LETTER = re.compile(r"^\W*[a-z]")
# Neither an ellipsis nor the end of "p.m." closes a sentence.
_LATER_SENTENCE = re.compile(r"(?<!\.)(?<!\.[a-z])[.?!]\"?\s[\s\"'(]*[a-z]")
# Many subtitle files lower-case their names; a form this common elsewhere restores them.
_DOMINANT_SHARE = 0.7


class Truecaser:
    def __init__(self, lines: Iterable[str]) -> None:
        counts = Counter(
            word for line in lines for opening, word in _WORD.findall(line)[1:] if not opening
        )
        totals: Counter[str] = Counter()
        self._usual: dict[str, str] = {}
        for word, count in counts.most_common():
            self._usual.setdefault(word.lower(), word)
            totals[word.lower()] += count
        self._dominant = {
            key: word
            for key, word in self._usual.items()
            if counts[word] >= _DOMINANT_SHARE * totals[key]
        }

    def __call__(self, line: str) -> str:
        return _WORD.sub(self._recase, line.lower() if line.isupper() and len(line) > 8 else line)

    def _recase(self, match: re.Match[str]) -> str:
        opening, word = match["opening"], match["word"]
        if opening is not None:
            return opening + self._usual.get(word.lower(), word)
        return self._dominant.get(word, word)


def capitalise_sentences(text: str, opens_sentence: bool) -> str:
    if opens_sentence:
        text = _FIRST_LETTER.sub(lambda match: match[0].upper(), text)
    return _LATER_SENTENCE.sub(lambda match: match[0].upper(), text)
