"""The loaded models, and what they do to one chunk of lines."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.cast.cast import HE, SHE, Cast
from pronoun_mt.text.chunks import CHUNK_LINES, Chunk, chunks
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends.command import TIMEOUT
from pronoun_mt.translation.gender import with_gender
from pronoun_mt.translation.sentences import translate_segments
from pronoun_mt.translation.specs import command_of, load_backend

# A command is started again for each chunk, and may take long to load its model.
_COMMAND_CHUNK_LINES = 20_000


@dataclass(frozen=True)
class Models:
    """All that another process needs to load the same engine."""

    recover: bool = True
    translate: bool = False
    model: str | Path | None = None
    threshold: float | None = None
    translator: str | Path | None = None
    timeout: float = TIMEOUT
    device: str = "auto"
    cast: Cast | None = None
    for_translation: bool = False  # by a translator that runs elsewhere


class Work(NamedTuple):
    chunk: Chunk
    genders: list[str | None]  # of whoever each line is about, where the cast settles it


class Result(NamedTuple):
    segment: Segment
    english: str = ""


def cut_work(segments: Iterable[Segment], models: Models) -> Iterator[Work]:
    """The cast's memory is longer than a chunk's context, so it is applied before the cut."""
    genders: Iterator[str | None] = itertools.repeat(None)
    if models.cast:
        segments, copies = itertools.tee(segments)
        genders = models.cast.referents(copies)
    is_command = models.translator and command_of(models.translator)
    for chunk in chunks(segments, _COMMAND_CHUNK_LINES if is_command else CHUNK_LINES):
        yield Work(chunk, list(itertools.islice(genders, len(chunk.lines))))


class Engine:
    def __init__(self, models: Models) -> None:
        self.models = models
        self._backend = self._recoverer = None
        if models.translate:
            self._backend = load_backend(models.translator, models.device, models.timeout)
        if models.recover:
            from pronoun_mt.recovery.recoverer import Recoverer

            self._recoverer = Recoverer.load(
                models.model,
                device=models.device,
                threshold=models.threshold,
                for_translation=models.translate or models.for_translation,
            )
            preferred = getattr(self._backend, "recovery_threshold", 0)
            if preferred and models.threshold is None:
                self._recoverer.threshold = preferred

    def stream(self, segments: Iterable[Segment]) -> Iterator[Result]:
        for work in cut_work(segments, self.models):
            yield from self.run(work)

    def run(self, work: Work) -> list[Result]:
        lines, cast = work.chunk.lines, self.models.cast
        if self._recoverer:
            recovered = self._recoverer._recover_chunk(work.chunk)
            lines = list(map(_with_gender, recovered, work.genders))
        if self._backend is None:
            return list(map(Result, lines))
        sources = list(map(cast.spell_names, lines)) if cast else lines
        english = translate_segments(sources, self._backend)
        return [
            Result(line, with_gender(text, gender) if gender and text != line.text else text)
            for line, text, gender in zip(lines, english, work.genders, strict=True)
        ]


def _with_gender(line: Segment, gender: str | None) -> Segment:
    if gender is None:
        return line
    pronouns = (
        replace(p, pronoun=gender + p.pronoun[1:]) if p.pronoun.rstrip("的") in (HE, SHE) else p
        for p in line.pronouns
    )
    return replace(line, pronouns=tuple(pronouns))
