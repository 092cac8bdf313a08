"""The spaces that segmenters and speech recognisers put between words or characters."""

import re
from collections.abc import Iterable

from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.tagged import TAG

# A space between two Latin words is part of the text, whoever put it there.
_WORD_GAP = re.compile(r"(?<![A-Za-z0-9 \t])[ \t]+|(?<![ \t])[ \t]+(?![A-Za-z0-9 \t])")
# The gaps in "2 5 0" and "K T V".
_CHARACTER_GAP = re.compile(
    r"(?<![A-Za-z0-9]{2})(?:(?<=\d) (?=\d)|(?<=[A-Za-z]) (?=[A-Za-z]))(?!.[A-Za-z0-9])"
)
_COUNTING = set("零一二三四五六七八九十 ")
_MIN_WORDS_TO_JUDGE, _MAX_MEAN_WORD_LENGTH = 6, 2.1


def unspaced(part: Spoken) -> Spoken:
    text = part.segment.text
    gaps = list(_WORD_GAP.finditer(text))
    if is_spelt_out(text):
        gaps += _CHARACTER_GAP.finditer(text)
    return part.without({index for gap in gaps for index in range(*gap.span())})


def is_spelt_out(text: str) -> bool:
    """Whether each Chinese character stands alone. A countdown or "不 不 不" is meant that way."""
    words = [word for word in text.split() if count_chinese(word)]
    is_meant = len(set(words)) == 1 or set(text) <= _COUNTING
    return len(words) >= 3 and all(count_chinese(word) == 1 for word in words) and not is_meant


def looks_segmented(texts: Iterable[str]) -> bool:
    """Subtitles use spaces too, but between clauses, which are longer than words."""
    lines = [[word for word in TAG.sub("", line).split() if count_chinese(word)] for line in texts]
    words = [word for line in lines for word in line]
    are_many = len(words) >= max(_MIN_WORDS_TO_JUDGE, 3 * sum(map(bool, lines)))
    are_short = sum(map(len, words)) <= _MAX_MEAN_WORD_LENGTH * len(words)
    return are_many and are_short
