"""The words in a file that the models see, and where they lie in it."""

import bisect
import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from pronoun_mt.text.pronouns import canonical
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese
from pronoun_mt.text.tagged import TAG


class Tag(NamedTuple):
    """A pronoun that the file itself gives, as `<我>` at `source[start:end]`."""

    start: int
    end: int
    pronoun: Pronoun


class Spoken(NamedTuple):
    """One utterance. Tags are out of its text, and are its segment's pronouns."""

    segment: Segment
    positions: Sequence[int]  # of each slot in the block's source, so one more than characters
    tags: Sequence[Tag] = ()
    pieces: Sequence["Spoken"] = ()  # the stretches between markup, if there are several
    times: tuple[float, float] | None = None  # when a subtitle shows and goes, in seconds

    @classmethod
    def of(cls, source: str, start: int, end: int, speaker: str | None = None) -> "Spoken":
        return cls.at(source[start:end], range(start, end + 1), speaker)

    @classmethod
    def at(cls, text: str, positions: Sequence[int], speaker: str | None = None) -> "Spoken":
        """For text that the source spells in one stretch, perhaps with escapes."""
        whole = cls(Segment(text, speaker=speaker), positions)
        if "<" not in text or not has_chinese(text):
            return whole
        tags: list[Tag] = []
        hidden: set[int] = set()
        for match in TAG.finditer(text):
            label, role = match[1], (match[2] or "").lstrip("_")
            if label.isascii() and f"</{label}>" in text:  # XML, such as <event>…</event>
                continue
            label = canonical(label) if label.isascii() else label
            pronoun = Pronoun(match.start(), label, role=role)
            tags.append(Tag(positions[match.start()], positions[match.end()], pronoun))
            hidden.update(range(*match.span()))
        segment = Segment(text, tuple(tag.pronoun for tag in tags), speaker)
        return cls(segment, positions, tags).without(hidden)

    @classmethod
    def joined(cls, pieces: Sequence["Spoken"]) -> "Spoken":
        """One utterance from stretches that have markup or line breaks between them."""
        if len(pieces) == 1:
            return pieces[0]
        positions: list[int] = []
        pronouns: list[Pronoun] = []
        tags: list[Tag] = []
        for piece in pieces:
            shift = len(positions)
            pronouns += (_moved(p, p.offset + shift) for p in piece.segment.pronouns)
            tags += (Tag(start, end, _moved(p, p.offset + shift)) for start, end, p in piece.tags)
            positions += piece.positions[:-1]
        text = "".join(piece.segment.text for piece in pieces)
        segment = Segment(text, tuple(pronouns), pieces[0].segment.speaker)
        return cls(segment, [*positions, pieces[-1].positions[-1]], tags, pieces)

    def without(self, indices: Collection[int]) -> "Spoken":
        """Hide some characters from the models. They stay in the source."""
        if not indices:
            return self
        text = self.segment.text
        kept = [index for index in range(len(text)) if index not in indices]

        def moved(pronoun: Pronoun) -> Pronoun:
            return _moved(pronoun, bisect.bisect_left(kept, pronoun.offset))

        segment = replace(
            self.segment,
            text="".join(text[index] for index in kept),
            pronouns=tuple(map(moved, self.segment.pronouns)),
        )
        return self._replace(
            segment=segment,
            positions=[self.positions[index] for index in [*kept, kept[-1] + 1 if kept else 0]],
            tags=[tag._replace(pronoun=moved(tag.pronoun)) for tag in self.tags],
        )

    def within(self, start: int, end: int) -> "Spoken":
        """Only `text[start:end]`, with the tags that stand in it."""
        pronouns = [p for p in self.segment.pronouns if start <= p.offset <= end]
        inside = self._replace(
            segment=replace(self.segment, pronouns=tuple(pronouns)),
            tags=[tag for tag in self.tags if start <= tag.pronoun.offset <= end],
        )
        return inside.without({*range(start), *range(end, len(self.segment.text))})

    @property
    def span(self) -> tuple[int, int]:
        """In the source, with any tags at its ends."""
        edges = [self.positions[0], self.positions[-1]]
        edges += itertools.chain.from_iterable(tag[:2] for tag in self.tags)
        return min(edges), max(edges)

    def is_changed_by(self, text: str) -> bool:
        return text != self.segment.text or bool(self.tags)


def _moved(pronoun: Pronoun, offset: int) -> Pronoun:
    return replace(pronoun, offset=offset)
