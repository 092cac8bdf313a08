"""LRC lyrics: one or more times before each line, and perhaps one before each word."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pronoun_mt.documents.blocks import JAPANESE, Block, Order, splice, with_line
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.spacing import is_spelt_out, unspaced
from pronoun_mt.documents.languages import Language, english_words, is_japanese, is_mostly_chinese
from pronoun_mt.documents.reading import Line
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import has_chinese

_TIME = r"(\d{1,3}):(\d\d?)(?:[.:](\d{1,3}))?"
_TIMES = re.compile(rf"(?:\s*\[{_TIME}\])*\s*")
_WORD_TIME = re.compile(rf"<{_TIME}>|\[{_TIME}\]")
_DETAIL = re.compile(r"\s*\[[A-Za-z#_]+:.*\]\s*")  # the title, the artist and so on
_SONG = 2_000  # lines that are looked through at a time
_LAST_LINE_LASTS = 5.0


def _read(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    remaining = iter(lines)
    while song := list(itertools.islice(remaining, _SONG)):
        stamps = [_stamps(line.text) for line in song]
        # A translation stands under the same times as its original.
        sung_with: dict[str, list[str]] = defaultdict(list)
        for line, stamp in zip(song, stamps, strict=True):
            sung_with[stamp.strip()].append(line.text[len(stamp) :])
        english = {key for key, texts in sung_with.items() if key and _has_english(texts)}
        begins = sorted({_seconds(stamp) for stamp in stamps if stamp.strip()})
        ends = dict(itertools.pairwise(begins))
        for line, stamp in zip(song, stamps, strict=True):
            at = _seconds(stamp)
            times = at, ends.get(at, at + _LAST_LINE_LASTS)
            yield _lyric(line, stamp, times, stamp.strip() in english, head)


def _has_english(texts: list[str]) -> bool:
    return len(texts) <= 3 and any(map(english_words, texts))


def _stamps(text: str) -> str:
    match = _TIMES.match(text)
    return match[0] if match else ""


def _seconds(stamps: str) -> float:
    time = re.search(_TIME, stamps)
    return 60 * int(time[1]) + float(f"{time[2]}.{time[3] or 0}") if time else 0


def _lyric(
    line: Line, stamps: str, times: tuple[float, float], has_english: bool, head: Head
) -> Block:
    text, source = line.text.rstrip(), line.text + line.ending
    words, language = text[len(stamps) :], head.language
    is_spoken = has_chinese(words) if language == "chinese" else not is_mostly_chinese(words)
    if _DETAIL.fullmatch(text) or not is_spoken or not _WORD_TIME.sub("", words).strip():
        return Block(source)
    if is_japanese(words):
        return Block(source, left=[JAPANESE])
    edges = (edge for time in _WORD_TIME.finditer(text, len(stamps)) for edge in time.span())
    cuts = [len(stamps), *edges, len(text)]
    spans = zip(cuts[::2], cuts[1::2], strict=True)
    part = Spoken.joined([Spoken.of(text, start, end) for start, end in spans if start < end])
    part = unspaced(part) if is_spelt_out(part.segment.text) else part
    is_twinned = has_english and language == "chinese"
    return _Lyric(source, [part._replace(times=times)], False, stamps, is_twinned, head.ending)


@dataclass
class _Lyric(Block):
    stamps: str = ""
    is_twinned: bool = False
    ending: str = "\n"

    @property
    def has_english(self) -> bool:
        return self.is_twinned

    def in_language(self, language: Language) -> Block:
        return self

    def escape(self, text: str) -> str:
        return re.sub(r"[\[<](\d+:[\d.:]+|[A-Za-z#_]+:[^\]]*)[\]>]", r"(\1)", text)

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        """The other language is a second line with the same times, as players expect."""
        changes = self._changes(english)
        if not changes or not (bilingual or self.is_twinned):
            return super().translated(english)
        chinese = splice(self.source, self._untagging())
        if self.is_twinned:
            return chinese if bilingual else ""
        return with_line(chinese, self.stamps + self.escape(changes[0][1]), bilingual, self.ending)


def _recognises(head: Head) -> bool:
    """A chat may have `[09:04]` before each line too, but has no hundredths."""
    lines = [line for line in head.filled if not _DETAIL.fullmatch(line)]
    timed = [stamps for line in lines if (stamps := _stamps(line).strip())]
    is_sure = len(lines) < len(head.filled) or any("." in stamps for stamps in timed)
    has_names = 2 * sum("：" in line or ": " in line for line in lines) > len(lines)
    return 2 * len(timed) > len(lines) and (is_sure or not has_names)


LRC = Format(
    "lrc",
    _read,
    holds="LRC lyrics",
    ends_at="the end of the file",
    suffixes=(".lrc",),
    recognises=_recognises,
    stands_alone=True,
)
