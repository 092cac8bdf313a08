"""A line of text, and the dropped pronouns recorded against it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from pronoun_mt.errors import InputError
from pronoun_mt.text.pronouns import ABSTRACT

DOCUMENT_MARKER = "[doc]"
_HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def ends_document(text: str) -> bool:
    return text.strip().lower() in ("", DOCUMENT_MARKER)


@dataclass(frozen=True, slots=True)
class Pronoun:
    """A pronoun that belongs before the code point at `offset`."""

    offset: int
    pronoun: str
    probability: float | None = None
    role: str = field(default="", compare=False, repr=False)  # mZPRT's, such as S or O
    by_cast: bool = field(default=False, compare=False, repr=False)

    @property
    def origin(self) -> Literal["model", "cast", "reviewer"]:
        """Who chose it. A pronoun with no probability was given by a person."""
        if self.probability is None:
            return "reviewer"
        return "cast" if self.by_cast else "model"


@dataclass(frozen=True, slots=True)
class Gap:
    """A pronoun is probably missing at `offset`, but none of `candidates` stands out."""

    offset: int
    probability: float
    candidates: tuple[tuple[str, float], ...]  # pronouns and their probabilities, likeliest first


@dataclass(frozen=True, slots=True)
class Segment:
    """One line. `text` is never altered: pronouns point into it, in order of offset."""

    text: str
    pronouns: tuple[Pronoun, ...] = ()
    speaker: str | None = None
    undecided: tuple[Gap, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.pronouns:
            in_order = tuple(sorted(self.pronouns, key=lambda pronoun: pronoun.offset))
            if in_order[0].offset < 0:
                raise InputError(f"a pronoun's offset can't be negative: {in_order[0]}")
            object.__setattr__(self, "pronouns", in_order)

    @property
    def recovered(self) -> str:
        """The text with its pronouns filled in."""
        return self.filled(lambda pronoun: pronoun.pronoun)

    def filled(self, spell: Callable[[Pronoun], str], *, abstract: bool = False) -> str:
        """The text with `spell(pronoun)` inserted for each pronoun."""
        parts, position = [], 0
        for pronoun in self.pronouns:
            if abstract or pronoun.pronoun not in ABSTRACT:
                parts += [self.text[position : pronoun.offset], spell(pronoun)]
                position = pronoun.offset
        return "".join(parts) + self.text[position:]


class _OneStringError(InputError, TypeError):
    """Callers may catch either."""


def each_segment(lines: Iterable[str | Segment]) -> Iterator[Segment]:
    """One string is refused at once: iterating over it would make each character a line."""
    if isinstance(lines, str):
        raise _OneStringError("give a list of lines, not one string")
    return (Segment(line) if isinstance(line, str) else line for line in lines)


def as_segments(
    lines: Iterable[str | Segment], speakers: Iterable[str | None] | None = None
) -> list[Segment]:
    segments = list(each_segment(lines))
    if speakers is None:
        return segments
    names = list(speakers)
    if len(names) != len(segments):
        raise InputError(f"there are {len(segments)} lines and {len(names)} speakers")
    return [replace(line, speaker=name) for line, name in zip(segments, names, strict=True)]


def relocate(text: str, parts: Iterable[tuple[Segment, Callable[[int], int | None]]]) -> Segment:
    """`text` with the parts' pronouns and gaps. Each function moves an offset, or drops it."""
    pronouns: list[Pronoun] = []
    gaps: list[Gap] = []
    for part, move in parts:
        pronouns += (
            replace(p, offset=to) for p in part.pronouns if (to := move(p.offset)) is not None
        )
        gaps += (
            replace(g, offset=to) for g in part.undecided if (to := move(g.offset)) is not None
        )
    return Segment(text, tuple(pronouns), undecided=tuple(gaps))


def substitute(segment: Segment, edits: Iterable[tuple[int, int, str]]) -> Segment:
    """Replace spans of the text, given in order, and move the pronouns to match."""
    parts, moved, waiting = [], [], deque(segment.pronouns)
    position = shift = 0
    for start, end, text in edits:
        while waiting and waiting[0].offset < end:
            pronoun = waiting.popleft()
            moved.append(replace(pronoun, offset=min(pronoun.offset, start) + shift))
        parts += [segment.text[position:start], text]
        position, shift = end, shift + len(text) - (end - start)
    if not parts:
        return segment
    moved += (replace(pronoun, offset=pronoun.offset + shift) for pronoun in waiting)
    return Segment("".join(parts) + segment.text[position:], tuple(moved), segment.speaker)
