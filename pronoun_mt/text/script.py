"""Traditional and simplified characters. The models know only simplified ones."""

import re
from collections.abc import Iterable
from functools import cache

import opencc

# OpenCC's t2s leaves these, which in Taiwan stand for 你, 它 and, outside a few words, 着.
_REGIONAL = str.maketrans("妳牠", "你它")
_ASPECT_MARKER = re.compile(r"(?<![显名原土编巨专卓昭论译])著(?![名作称有书述])")
_COMMON_HAN = "\n".join(map(chr, range(0x4E00, 0xA000)))


@cache
def _converter(direction: str) -> opencc.OpenCC:
    return opencc.OpenCC(direction)


@cache
def _changed_by(direction: str) -> frozenset[str]:
    converted = _converter(direction).convert(_COMMON_HAN).split("\n")
    return frozenset(
        old for old, new in zip(_COMMON_HAN.split("\n"), converted, strict=True) if old != new
    )


def simplify(text: str) -> str:
    """Character for character, so offsets into the result hold in the original."""
    if not _changed_by("t2s").isdisjoint(text):
        convert = _converter("t2s").convert
        text = re.sub(r"[\u4e00-\u9fff]+", lambda run: _same_length(run[0], convert(run[0])), text)
    return _ASPECT_MARKER.sub("着", text.translate(_REGIONAL))


def _same_length(old: str, new: str) -> str:
    return new if len(new) == len(old) else old


def is_traditional(lines: Iterable[str]) -> bool:
    """Most characters are the same in both scripts, so the others vote."""
    text = "".join(lines)
    traditional = sum(map(_changed_by("t2s").__contains__, text))
    if not traditional:
        return False
    # A character such as 后 or 里 changes under s2t, but is also traditional in its own right.
    return 2 * traditional > sum(map(_changed_by("s2t").__contains__, text))


def traditional_pronoun(pronoun: str) -> str:
    return pronoun.replace("们", "們")
