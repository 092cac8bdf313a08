"""The loaded models, and what they do to one chunk of lines."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pronoun_mt.cast.cast import Cast
from pronoun_mt.cast.referents import CAST_CONTEXT, referents, with_cast_gender
from pronoun_mt.recovery.protocol import RecoverySpec
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.chunks import CHUNK_LINES, Chunk, Context, cut_chunks
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.gender import with_gender
from pronoun_mt.translation.protocol import TranslatorSpec
from pronoun_mt.translation.requests import translate_chunk


@dataclass(frozen=True)
class Models:
    """All that another process needs to load the same engine. A stage with no spec is skipped."""

    recoverer: RecoverySpec | None = None
    translator: TranslatorSpec | None = None
    cast: Cast = field(default_factory=Cast)
    threshold: float | None = None
    device: str = "auto"
    for_translation: bool = False  # by a translator that runs elsewhere

    @property
    def context(self) -> Context:
        context = CAST_CONTEXT if self.cast.entries else Context()
        for spec in (self.recoverer, self.translator):
            context = context.widened(spec.context) if spec else context
        return context

    def chunks(
        self,
        segments: Iterable[Segment],
        before: Sequence[Segment] = (),
        after: Iterable[Segment] = (),
    ) -> Iterator[Chunk]:
        size = self.translator.chunk_lines if self.translator else CHUNK_LINES
        return cut_chunks(segments, self.context, size, before, after)

    def fingerprint(self) -> str:
        """The device is left out, as it changes where a job runs and not what it writes."""
        specs = [spec and spec.fingerprint() for spec in (self.recoverer, self.translator)]
        return repr((specs, self.cast, self.threshold, self.for_translation))


class Result(NamedTuple):
    segment: Segment
    english: str = ""
    warnings: tuple[str, ...] = ()


class Engine:
    def __init__(self, models: Models) -> None:
        self.models = models
        self._translator = models.translator.load(models.device) if models.translator else None
        self._wanted = models.translator.context if models.translator else Context()
        self._recoverer = None
        if models.recoverer:
            translates = bool(models.translator) or models.for_translation
            self._recoverer = Recoverer(
                models.recoverer, models.device, models.threshold, for_translation=translates
            )
            preferred = self._translator and self._translator.recovery_threshold
            if preferred and models.threshold is None:
                self._recoverer.threshold = preferred

    def run(self, chunk: Chunk) -> list[Result]:
        """Cast, recover, translate, and check the English against the cast."""
        cast, lines = self.models.cast, chunk.lines
        genders = referents(cast, chunk)
        if self._recoverer:
            recovered = self._recoverer.decide(chunk, self._recoverer.score(chunk))
            lines = list(map(with_cast_gender, recovered, genders))
        if not self._translator:
            return [Result(line) for line in lines]
        replies = translate_chunk(chunk._replace(lines=lines), self._translator, self._wanted, cast)
        return [
            Result(
                line, with_gender(text, gender) if gender and text != line.text else text, warnings
            )
            for line, (text, warnings), gender in zip(lines, replies, genders, strict=True)
        ]

    def run_all(self, chunks: Iterable[Chunk]) -> Iterator[list[Result]]:
        return map(self.run, chunks)

    def stream(self, segments: Iterable[Segment]) -> Iterator[Result]:
        return itertools.chain.from_iterable(self.run_all(self.models.chunks(segments)))
