"""What each speaker says in a cue, apart from its markup."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from pronoun_mt.documents.formats.cues import Cue, Dialect
from pronoun_mt.text.segment import has_chinese

_DASHES = "-－–—‐"
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_DASH = re.compile(rf"^\s*[{_DASHES}](?![{_DASHES}])\s*")
_LATER_DASH = re.compile(rf"(?<=[\s。？！?!…])[{_DASHES}](?![{_DASHES}\d])\s*")


class Character(NamedTuple):
    text: str
    start: int
    end: int
    voice: str | None = None


class Turn(NamedTuple):
    characters: list[Character]  # a line break inside the turn is a space
    markup: list[tuple[int, str]]  # between its characters, with the index of the next one
    speaker: str | None
    dash_at: int | None  # where its dash is, if it has one

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)


def turns_of(cue: Cue, dialect: Dialect) -> list[Turn]:
    """A line with no Chinese, such as the English of a bilingual cue, belongs to no turn."""
    lines: list[list[Character]] = [[]]
    markup: list[re.Match[str]] = []
    voice = cue.speaker
    for token in dialect.token.finditer(cue.source, cue.start, cue.end):
        if token.lastgroup == "markup":
            markup.append(token)
            voice = named[1].strip() if (named := _VOICE.fullmatch(token[0])) else voice
        elif token.lastgroup == "break":
            lines.append([])
        else:
            text = dialect.unescape(token[0]) if token.lastgroup == "escape" else token[0]
            lines[-1].append(Character(text, *token.span(), voice))

    turns: list[Turn] = []
    can_continue = False
    for dash_at, part in (item for line in lines for item in _parts(line)):
        speaker = part[0].voice
        if not has_chinese("".join(character.text for character in part)):
            can_continue = False
            continue
        if can_continue and dash_at is None and speaker == turns[-1].speaker:
            end = turns[-1].characters[-1].end
            turns[-1].characters.extend([Character(" ", end, end), *part])
        else:
            turns.append(Turn(part, [], speaker, dash_at))
        can_continue = True
    _attach(markup, turns)
    return turns


def _parts(line: list[Character]) -> Iterator[tuple[int | None, list[Character]]]:
    """A line cut at each speaker's dash or voice tag, with spaces trimmed."""
    text = "".join(character.text for character in line)
    opening = _DASH.match(text)
    dashes = [opening, *_LATER_DASH.finditer(text, opening.end())] if opening else []
    starts = [(None, 0), *((line[dash.start()].start, dash.end()) for dash in dashes)]
    ends = [*(dash.start() for dash in dashes), len(line)]
    for (dash_at, start), end in zip(starts, ends, strict=True):
        for _, run in itertools.groupby(line[start:end], lambda character: character.voice):
            part = list(run)
            filled = [index for index, character in enumerate(part) if character.text.strip()]
            if filled:
                yield dash_at, part[filled[0] : filled[-1] + 1]


def _attach(markup: list[re.Match[str]], turns: list[Turn]) -> None:
    tags = iter(markup)
    tag = next(tags, None)
    for turn in turns:
        for index, character in enumerate(turn.characters):
            while tag and tag.start() < character.start:
                if index:
                    turn.markup.append((index, tag[0]))
                tag = next(tags, None)
