"""What one cue can't show, and a file of them does: its other languages, and its spacing."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from pronoun_mt.documents.formats.cues import Cue
from pronoun_mt.documents.formats.dialects import CueLine
from pronoun_mt.documents.formats.spacing import looks_segmented
from pronoun_mt.documents.languages import count_chinese, english_words, has_kana, is_japanese
from pronoun_mt.text.segment import has_chinese

K = TypeVar("K", bound=Hashable)
_DASH = re.compile(r" ?[-－–—‐]+")
_SENTENCE = re.compile(r"[.?!…]\W*$|(?i:\b(?:I|you|he|she|it|we|they|is|are|to|not|what)\b)")
_ENOUGH = 3  # cues, to show a habit


class Findings(NamedTuple):
    """About one cue."""

    japanese: set[int]  # which of its lines
    has_english_line: bool
    has_english_twin: bool  # another cue, with the same times
    is_spaced: bool


def survey(cues: Sequence[tuple[Cue, list[CueLine]]]) -> list[Findings]:
    japanese = _japanese_lines(cues)
    chinese = [
        [line.text for i, line in enumerate(lines) if i not in own and has_chinese(line.text)]
        for (_, lines), own in zip(cues, japanese, strict=True)
    ]
    english = [[line.text for line in lines if english_words(line.text)] for _, lines in cues]
    is_spaced = looks_segmented(text for own in chinese for text in own)
    own_lines = _with_english_lines(chinese, english)
    twins = _with_english_twins([cue for cue, _ in cues], chinese, english)
    return [Findings(*found, is_spaced) for found in zip(japanese, own_lines, twins, strict=True)]


def _japanese_lines(cues: Sequence[tuple[Cue, list[CueLine]]]) -> list[set[int]]:
    """A line of kanji alone is Japanese if the others of its style and place in the cue are."""
    places = [
        {
            index: (cue.style, index, len(lines) > 1)
            for index, line in enumerate(lines)
            if has_chinese(line.text) or has_kana(line.text)
        }
        for cue, lines in cues
    ]
    votes = (
        (place, is_japanese(lines[index].text))
        for (_, lines), own in zip(cues, places, strict=True)
        for index, place in own.items()
    )
    japanese = _usual(votes, 0.6)
    return [
        {i for i, place in own.items() if place in japanese or is_japanese(lines[i].text)}
        for (_, lines), own in zip(cues, places, strict=True)
    ]


def _with_english_lines(chinese: list[list[str]], english: list[list[str]]) -> list[bool]:
    """A name or a brand on a line of its own is no translation, nor is another speaker's line."""
    paired = [
        bool(zh and en) and not _is_another_speaker(zh, en)
        for zh, en in zip(chinese, english, strict=True)
    ]
    is_bilingual = sum(paired) >= max(_ENOUGH, 0.6 * sum(map(bool, chinese)))
    return [
        is_paired and (is_bilingual or could_translate(" ".join(zh), " ".join(en)))
        for is_paired, zh, en in zip(paired, chinese, english, strict=True)
    ]


def _is_another_speaker(chinese: list[str], english: list[str]) -> bool:
    """A translation with dashes has one for each of two speakers."""
    return bool(_DASH.match(english[0])) and len(_DASH.findall(" ".join(chinese))) < 2


def could_translate(chinese: str, english: str) -> bool:
    letters = sum(map(len, english_words(english)))
    return letters >= 1.2 * count_chinese(chinese) and _SENTENCE.search(english) is not None


def _with_english_twins(
    cues: list[Cue], chinese: list[list[str]], english: list[list[str]]
) -> list[bool]:
    alone = zip(cues, chinese, english, strict=True)
    english_times = {(cue.begins, cue.ends) for cue, zh, en in alone if en and not zh}
    twinned = [
        bool(zh) and (cue.begins, cue.ends) in english_times
        for cue, zh in zip(cues, chinese, strict=True)
    ]
    votes = zip(cues, chinese, twinned, strict=True)
    styles = _usual(((cue.style, has_twin) for cue, zh, has_twin in votes if zh), 0.5)
    return [has_twin and cue.style in styles for cue, has_twin in zip(cues, twinned, strict=True)]


def _usual(votes: Iterable[tuple[K, bool]], share: float) -> set[K]:
    """The keys for which at least that share of the votes say yes."""
    counted: dict[K, list[bool]] = defaultdict(list)
    for key, vote in votes:
        counted[key].append(vote)
    return {key for key, own in counted.items() if sum(own) >= share * len(own)}
