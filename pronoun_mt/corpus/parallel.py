"""Chinese–English text, line by line."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.reading import WESTERN, read_in_step, read_texts
from pronoun_mt.text.segment import Segment, ends_document, has_chinese

_LATIN = re.compile(r"[A-Za-z]")
_MAX_CHINESE_LENGTH = 200


class Pair(NamedTuple):
    chinese: Segment
    english: str


def read_parallel(files: Iterable[tuple[Path, Path]]) -> list[Pair]:
    """All pairs, in order. A pair whose Chinese is blank or `[doc]` closes each file."""
    pairs: list[Pair] = []
    for chinese, english in files:
        lines = read_in_step(chinese, read_labelled(chinese), english, read_texts(english, WESTERN))
        pairs += (Pair(*line) for line in lines)
        if pairs and not ends_document(pairs[-1].chinese.text):
            pairs.append(Pair(Segment(""), ""))
    return pairs


def is_plausible(pair: Pair) -> bool:
    """Could these be translations of each other, going by script and length alone?"""
    chinese, english = pair.chinese.text, pair.english
    return (
        len(chinese) <= _MAX_CHINESE_LENGTH
        and has_chinese(chinese)
        and bool(_LATIN.search(english))
        and not has_chinese(english)
        # English runs to about three letters per Chinese character.
        and len(chinese) - 4 <= len(english) <= 7 * len(chinese) + 12
    )
