"""What each speaker says in a cue, apart from its markup."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from pronoun_mt.documents.formats.cues import Cue
from pronoun_mt.documents.formats.dialects import HARD_SPACE, CueLine, unescape
from pronoun_mt.documents.spoken import Spoken

_DASHES = "-－–—‐"
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_DASH = re.compile(rf"^\s*[{_DASHES}](?![{_DASHES}])\s*")
_LATER_DASH = re.compile(rf"(?<=[\s。？！?!…])[{_DASHES}](?![{_DASHES}\d])\s*")


class Character(NamedTuple):
    text: str
    start: int
    end: int
    voice: str | None = None
    kind: Literal["plain", "escape", "hard space", "line break"] = "plain"


class Turn(NamedTuple):
    characters: list[Character]  # a line break inside the turn is a space
    markup: list[tuple[int, str]]  # between its characters, with the index of the next one
    speaker: str | None
    dash_at: int | None  # where its dash is, if it has one

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)

    @property
    def span(self) -> tuple[int, int]:
        return self.characters[0].start, self.characters[-1].end

    def spoken(self, offset: int, speaker: str | None) -> Spoken:
        """For a block in which the turn's cue starts at `offset`."""
        stretches: list[list[Character]] = []
        for character in self.characters:
            last = stretches[-1][-1] if stretches else None
            if last and last.end == character.start and last.kind == character.kind == "plain":
                stretches[-1].append(character)
            else:
                stretches.append([character])
        pieces = []
        for stretch in stretches:
            positions = [offset + c.start for c in stretch] + [offset + stretch[-1].end]
            pieces.append(Spoken.at("".join(c.text for c in stretch), positions, speaker))
        return Spoken.joined(pieces)

    def rows(self) -> list["Turn"]:
        """The turn, cut at its line breaks and hard spaces."""
        rows = []
        numbered = enumerate(self.characters)
        markup = {i: list(tags) for i, tags in itertools.groupby(self.markup, lambda tag: tag[0])}
        for is_gap, run in itertools.groupby(numbered, lambda item: _is_gap(item[1])):
            filled = [index for index, character in run if character.text.strip()]
            if filled and not is_gap:
                first, last = filled[0], filled[-1]
                inside = (tag for i in range(first + 1, last + 1) for tag in markup.get(i, ()))
                own = [(index - first, tag) for index, tag in inside]
                rows.append(self._replace(characters=self.characters[first : last + 1], markup=own))
        return rows


def _is_gap(character: Character) -> bool:
    return character.kind in ("hard space", "line break")


def turns_of(
    cue: Cue, lines: list[CueLine], is_spoken: Callable[[str], bool], left: Collection[int] = ()
) -> list[Turn]:
    """Other text, such as the English of a bilingual cue or the lines `left`, is in no turn."""
    turns: list[Turn] = []
    can_continue = False
    for number, line in enumerate(_characters(cue, lines)):
        for dash_at, part in _parts(line):
            speaker = part[0].voice
            if number in left or not is_spoken("".join(character.text for character in part)):
                can_continue = False
                continue
            if can_continue and dash_at is None and speaker == turns[-1].speaker:
                end = turns[-1].characters[-1].end
                turns[-1].characters.extend([Character(" ", end, end, kind="line break"), *part])
            else:
                turns.append(Turn(part, [], speaker, dash_at))
            can_continue = True
    _attach([tag for line in lines for tag in line.tokens if tag.lastgroup == "markup"], turns)
    return turns


def _characters(cue: Cue, lines: list[CueLine]) -> Iterator[list[Character]]:
    """What each line shows."""
    voice = cue.speaker

    def plain(start: int, end: int) -> list[Character]:
        return [Character(cue.source[i], i, i + 1, voice) for i in range(start, end)]

    for line in lines:
        characters, position = [], line.start
        for token in line.tokens:
            characters += plain(position, token.start())
            position = token.end()
            if token.lastgroup == "markup":
                voice = named[1].strip() if (named := _VOICE.fullmatch(token[0])) else voice
            elif token[0] == HARD_SPACE:
                characters.append(Character(" ", *token.span(), voice, "hard space"))
            elif len(text := unescape(token[0])) == 1:
                characters.append(Character(text, *token.span(), voice, "escape"))
            else:  # no known entity
                characters += plain(*token.span())
        yield characters + plain(position, line.end)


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
