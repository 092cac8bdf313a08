"""Subtitles as blocks: a cue, or the few cues that one sentence runs over."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pronoun_mt.documents.blocks import JAPANESE, Block, Edit, Order, one_line, splice
from pronoun_mt.documents.formats import cues, dialects
from pronoun_mt.documents.formats.cue_writing import CueWriter
from pronoun_mt.documents.formats.cues import Cue
from pronoun_mt.documents.formats.dialects import Dialect, lines_of
from pronoun_mt.documents.formats.format import Format, Head
from pronoun_mt.documents.formats.spacing import is_spelt_out, unspaced
from pronoun_mt.documents.formats.survey import Findings, survey
from pronoun_mt.documents.formats.turns import turns_of
from pronoun_mt.documents.jsonl import segment_record
from pronoun_mt.documents.languages import Language, count_chinese, has_kana, is_mostly_chinese
from pronoun_mt.documents.sharing import share_out
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import Segment, has_chinese, relocate
from pronoun_mt.text.tagged import TAG

_SURVEYED = 5_000  # cues at a time, which is a whole film in two languages
_MAX_CUES, _MAX_PAUSE = 3, 1.5
# Subtitles seldom have a full stop, so only a clear sign joins two cues.
_UNFINISHED = re.compile(
    r"(?:[，,、：]|(?<![一这這那几幾拖])把|(?<![棉植])被|因[为為]|如果|但是|而且|[认認以][为為]|[觉覺]得"
    r"|或者|以及|[关關][于於])$"
)
_ELLIPSES = ("…", "...")


def _blocks(found: Iterator[Cue], dialect: Dialect, head: Head) -> Iterator[Block]:
    group: list[CueWriter] = []
    for cue in _surveyed(found, dialect, head.language):
        may_join = head.language == "chinese" and len(group) < _MAX_CUES
        if group and not (may_join and _continues(group[-1], cue)):
            yield _block(group)
            group = []
        group.append(cue)
    if group:
        yield _block(group)


def _surveyed(found: Iterator[Cue], dialect: Dialect, language: Language) -> Iterator[CueWriter]:
    is_spoken = has_chinese if language == "chinese" else _is_english
    while batch := [(cue, lines_of(cue, dialect)) for cue in itertools.islice(found, _SURVEYED)]:
        for (cue, lines), findings in zip(batch, survey(batch), strict=True):
            if language == "english":
                findings = Findings(findings.japanese, False, False, False)
            turns = turns_of(cue, lines, is_spoken, findings.japanese)
            yield CueWriter(cue, lines, turns, findings, dialect)


def _is_english(text: str) -> bool:
    return any(map(str.isalnum, text)) and not is_mostly_chinese(text) and not has_kana(text)


def _continues(before: CueWriter, after: CueWriter) -> bool:
    if len(before.turns) != 1 or len(after.turns) != 1 or before.has_english or after.has_english:
        return False
    first, second = before.turns[0], after.turns[0]
    one, other = ("".join(TAG.sub("", turn.text).split()) for turn in (first, second))
    return (
        second.dash_at is None
        and (first.speaker, before.cue.style) == (second.speaker, after.cue.style)
        and -0.1 <= after.cue.begins - before.cue.ends <= _MAX_PAUSE
        and bool(
            _UNFINISHED.search(one) or (one.endswith(_ELLIPSES) and other.startswith(_ELLIPSES))
        )
    )


def _block(group: list[CueWriter]) -> Block:
    source = "".join(cue.cue.source for cue in group)
    left = [JAPANESE for cue in group for _ in cue.findings.japanese]
    turns = [part for cue, offset in _with_offsets(group) for part in _spoken(cue, offset)]
    if not turns:  # text that stands outside every cue may be speech that we can't see
        is_known = group[0].cue.end or group[0].dialect is not dialects.SRT
        return Block(source, left=left, unread=0 if is_known else count_chinese(source))
    times = group[0].cue.begins, group[-1].cue.ends
    spoken = turns if len(group) == 1 else [Spoken.joined(turns)._replace(times=times)]
    return _Cues(source, spoken, False, group, turns, left=left)


def _with_offsets(group: Sequence[CueWriter]) -> Iterator[tuple[CueWriter, int]]:
    """Each cue, and where it starts in its block."""
    sizes = (len(cue.cue.source) for cue in group)
    return zip(group, itertools.accumulate(sizes, initial=0), strict=False)


def _spoken(cue: CueWriter, offset: int) -> Iterator[Spoken]:
    # Dashes say only that the speaker changes, so a name given to the whole cue can't hold.
    is_shared = len(cue.turns) > 1 and len({turn.speaker for turn in cue.turns}) == 1
    for turn in cue.turns:
        part = turn.spoken(offset, None if is_shared else turn.speaker)
        if cue.findings.is_spaced or is_spelt_out(part.segment.text):
            part = unspaced(part)
        yield part._replace(times=(cue.cue.begins, cue.cue.ends))


@dataclass
class _Cues(Block):
    group: Sequence[CueWriter] = ()
    turns: Sequence[Spoken] = ()  # the same as `spoken`, unless that joins them

    @property
    def has_english(self) -> bool:
        return self.group[0].has_english

    def in_language(self, language: Language) -> Block:
        return self  # the survey has seen to it

    def records(self, results: Sequence[Segment]) -> Iterator[dict[str, Any]]:
        """One for each cue of a sentence that runs on."""
        return map(segment_record, results if len(self.group) == 1 else self._apart(results[0]))

    def _apart(self, sentence: Segment) -> Iterator[Segment]:
        start = 0
        for part in self.turns:
            text, is_last = part.segment.text, part is self.turns[-1]
            slots = {start + offset: offset for offset in range(len(text) + is_last)}
            yield replace(relocate(text, [(sentence, slots.get)]), speaker=sentence.speaker)
            start += len(text)

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        pairs = zip(self.spoken, english, strict=True)
        texts = [one_line(text) if part.is_changed_by(text) else None for part, text in pairs]
        if len(self.group) > 1:
            texts = self._shared(texts[0])
        edits: list[Edit] = []
        remaining = iter(texts)
        for cue, offset in _with_offsets(self.group):
            own = cue.edits(list(itertools.islice(remaining, len(cue.turns))), bilingual)
            edits += ((offset + start, offset + end, text) for start, end, text in own)
        return splice(self.source, sorted(edits + self._untagging()) if bilingual else edits)

    def _shared(self, sentence: str | None) -> list[str | None]:
        """A sentence too short to share shows in each of its cues."""
        if sentence is None or len(sentence.split()) < len(self.turns):
            return [sentence] * len(self.turns)
        return [*share_out(sentence, [len(part.segment.text) for part in self.turns])]


SRT = Format(
    "srt",
    lambda lines, head: _blocks(cues.read_timed_cues(lines, is_vtt=False), dialects.SRT, head),
    holds="SubRip subtitles",
    ends_at="the end of the file",
    suffixes=(".srt",),
    recognises=lambda head: any(map(cues.TIMING.match, head.opening)),
    resembles=lambda head: any(map(cues.TIMING.match, head.lines)),
    stands_alone=True,
)
VTT = Format(
    "vtt",
    lambda lines, head: _blocks(cues.read_timed_cues(lines, is_vtt=True), dialects.VTT, head),
    holds="WebVTT subtitles",
    ends_at=SRT.ends_at,
    suffixes=(".vtt",),
    recognises=lambda head: head.opening[0].startswith("WEBVTT"),
    stands_alone=True,
)
ASS = Format(
    "ass",
    lambda lines, head: _blocks(cues.read_ass_cues(lines), dialects.ASS, head),
    holds="ASS and SSA subtitles",
    ends_at=SRT.ends_at,
    suffixes=(".ass", ".ssa"),
    recognises=lambda head: head.opening[0].lower() in ("[script info]", "[events]"),
    resembles=lambda head: any(re.match(r"Dialogue: *\S+,\d+:\d\d", line) for line in head.lines),
    stands_alone=True,
)
