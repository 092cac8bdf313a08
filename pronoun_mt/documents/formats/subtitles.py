"""Subtitles as blocks: a cue, or the few cues that one sentence runs over."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pronoun_mt.documents.blocks import Block, Spoken, splice
from pronoun_mt.documents.formats import cues, layout
from pronoun_mt.documents.formats.cues import Cue, Dialect
from pronoun_mt.documents.formats.format import Format
from pronoun_mt.documents.formats.turns import Turn, turns_of
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.tagged import TAG

_MAX_CUES, _MAX_PAUSE = 3, 1.5
# Subtitles seldom have a full stop, so only a clear sign joins two cues.
_UNFINISHED = re.compile(
    r"(?:[，,、：]|(?<![一这這那几幾拖])把|(?<![棉植])被|因[为為]|如果|但是|而且|[认認以][为為]|[觉覺]得"
    r"|或者|以及|[关關][于於])$"
)
_ELLIPSES = ("…", "...")


class _Placed(NamedTuple):
    cue: Cue
    turns: list[Turn]
    offset: int  # of the cue in its block


def _blocks(found: Iterable[Cue], dialect: Dialect) -> Iterator[Block]:
    group: list[_Placed] = []
    for cue in found:
        turns = turns_of(cue, dialect)
        if group and not (len(group) < _MAX_CUES and _continues(group[-1], cue, turns)):
            yield _block(group, dialect)
            group = []
        group.append(_Placed(cue, turns, sum(len(placed.cue.source) for placed in group)))
    if group:
        yield _block(group, dialect)


def _continues(before: _Placed, cue: Cue, turns: list[Turn]) -> bool:
    if len(before.turns) != 1 or len(turns) != 1:
        return False
    first, second = before.turns[0], turns[0]
    one, other = (TAG.sub("", turn.text).strip() for turn in (first, second))
    return (
        second.dash_at is None
        and (first.speaker, before.cue.style) == (second.speaker, cue.style)
        and -0.1 <= cue.begins - before.cue.ends <= _MAX_PAUSE
        and bool(
            _UNFINISHED.search(one) or (one.endswith(_ELLIPSES) and other.startswith(_ELLIPSES))
        )
    )


def _block(group: list[_Placed], dialect: Dialect) -> Block:
    turns = [(turn, offset) for _, own, offset in group for turn in own]
    spoken = []
    for sentence in [turns] if len(group) > 1 else [[turn] for turn in turns]:
        positions = [offset + c.start for turn, offset in sentence for c in turn.characters]
        last, offset = sentence[-1]
        text = "".join(turn.text for turn, _ in sentence)
        segment = Segment(text, speaker=_speaker(last, group[0].turns))
        spoken.append(Spoken(segment, [*positions, offset + last.characters[-1].end]))
    return _Cues("".join(placed.cue.source for placed in group), spoken, False, group, dialect)


def _speaker(turn: Turn, turns: Sequence[Turn]) -> str | None:
    """Dashes say only that the speaker changes, so a name given to the whole cue can't hold."""
    shared = len(turns) > 1 and len({other.speaker for other in turns}) == 1
    return None if shared else turn.speaker


@dataclass
class _Cues(Block):
    group: Sequence[_Placed] = ()
    dialect: Dialect | None = None

    def translated(self, english: Sequence[str], bilingual: bool) -> str:
        if len(self.group) > 1:
            english = layout.share_out(english[0], [len(p.turns[0].text) for p in self.group])
        remaining = iter(english)
        return "".join(
            self._translated_cue(cue, [(turn, next(remaining)) for turn in turns], bilingual)
            for cue, turns, _ in self.group
        )

    def _translated_cue(self, cue: Cue, turns: list[tuple[Turn, str]], bilingual: bool) -> str:
        assert self.dialect is not None
        escape = self.dialect.escape
        line_break = self.dialect.line_break or ("\r\n" if "\r\n" in cue.source else "\n")
        # With no text at all, an SRT cue would be malformed.
        turns = [(turn, text.strip() or "…") for turn, text in turns]
        if bilingual:
            lines = (
                line_break
                + layout.wrap("- " * (t.dash_at is not None) + text, [], escape, line_break)
                for t, text in turns
            )
            chinese = TAG.sub("", cue.source[cue.start : cue.end])
            return splice(cue.source, [(cue.start, cue.end, chinese + "".join(lines))])
        edits: list[tuple[int, int, str]] = []
        for turn, text in turns:
            start, end = turn.characters[0].start, turn.characters[-1].end
            if edits and turn.dash_at is not None:
                # English runs longer, so speakers who shared a line each get their own.
                between = cue.source[edits[-1][1] : turn.dash_at]
                if not between.strip(" \t\u3000"):
                    edits.append((edits[-1][1], turn.dash_at, line_break))
            markup = [(index / len(turn.characters), tag) for index, tag in turn.markup]
            indent = 2 * (turn.dash_at is not None)
            edits.append((start, end, layout.wrap(text, markup, escape, line_break, indent)))
        return splice(cue.source, edits)


SRT = Format(
    "srt",
    lambda lines, head: _blocks(cues.read_timed_cues(lines, is_vtt=False), cues.SRT),
    holds="SubRip subtitles",
    ends_at="the end of the file",
    suffixes=(".srt",),
    recognises=lambda head: any(map(cues.TIMING.match, head.opening)),
    stands_alone=True,
)
VTT = SRT._replace(
    name="vtt",
    read=lambda lines, head: _blocks(cues.read_timed_cues(lines, is_vtt=True), cues.VTT),
    holds="WebVTT subtitles",
    suffixes=(".vtt",),
    recognises=lambda head: head.opening[0].startswith("WEBVTT"),
)
ASS = SRT._replace(
    name="ass",
    read=lambda lines, head: _blocks(cues.read_ass_cues(lines), cues.ASS),
    holds="ASS and SSA subtitles",
    suffixes=(".ass", ".ssa"),
    recognises=lambda head: head.opening[0].lower() in ("[script info]", "[events]"),
)
