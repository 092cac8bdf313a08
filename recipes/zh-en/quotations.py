"""Cutting a pair where speech begins and ends, as `translate` cuts a line."""

import re
from dataclasses import replace

from pronoun_mt.corpus.parallel import Pair
from pronoun_mt.text.segment import Segment, has_chinese

CHINESE_RUN = re.compile(r"[^“”\"]+")
ENGLISH_MARK = re.compile(r"[“”\"‘]|(?<![A-Za-z])['’]|(?<=[a-z])['’](?=[,.])")
QUOTED_WORDS = re.compile(r"“[^“”，。？！…]{1,12}”")


def without_speech_marks(pair: Pair) -> list[Pair]:
    """Nothing, if the two sides don't have the same parts."""
    text, english = pair.chinese.text, pair.english
    if inner := len(QUOTED_WORDS.findall(text)):
        straight = re.sub("[“”]", '"', english)
        is_paired = straight.count('"') == 2 * inner == text.count("“") + text.count("”")
        return [Pair(pair.chinese, straight)] if is_paired else []
    runs = [run for run in CHINESE_RUN.finditer(text) if has_chinese(run[0])]
    parts = [x.strip(" —") for x in ENGLISH_MARK.split(english) if re.search("[A-Za-z]", x)]
    if len(runs) != len(parts):
        return []
    pairs = [Pair(_part(pair.chinese, *x.span()), y) for x, y in zip(runs, parts, strict=True)]
    is_even = all(1.5 < len(x.english) / len(x.chinese.text) < 6 for x in pairs)
    return pairs if is_even or len(pairs) == 1 else []


def _part(line: Segment, start: int, end: int) -> Segment:
    own = (p for p in line.pronouns if start <= p.offset <= end)
    return Segment(line.text[start:end], tuple(replace(p, offset=p.offset - start) for p in own))
