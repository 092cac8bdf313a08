"""The loaded models, and what they do to one chunk of lines."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pronoun_mt.cast import tracking
from pronoun_mt.cast.cast import Cast
from pronoun_mt.recovery.protocol import RecoverySpec
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.chunks import CHUNK_LINES, Chunk, Context, cut_chunks
from pronoun_mt.text.segment import Segment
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
        context = tracking.CONTEXT if self.recoverer else Context()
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
                models.recoverer,
                models.device,
                models.threshold,
                for_translation=translates,
                cast=models.cast,
            )
            preferred = self._translator and self._translator.recovery_threshold
            if preferred and models.threshold is None:
                self._recoverer.threshold = preferred

    def run(self, chunk: Chunk) -> list[Result]:
        """Recover with the cast, and then translate and check what came back."""
        if self._recoverer:
            slots = self._recoverer.score(chunk)
            chunk = chunk._replace(lines=self._recoverer.decide(chunk, slots))
        if not self._translator:
            return [Result(line) for line in chunk.lines]
        replies = translate_chunk(chunk, self._translator, self._wanted, self.models.cast)
        return [
            Result(line, reply.english, reply.warnings)
            for line, reply in zip(chunk.lines, replies, strict=True)
        ]

    def run_all(self, chunks: Iterable[Chunk]) -> Iterator[list[Result]]:
        return map(self.run, chunks)

    def stream(self, segments: Iterable[Segment]) -> Iterator[Result]:
        return itertools.chain.from_iterable(self.run_all(self.models.chunks(segments)))
