"""The translation seam. A backend gets requests, which hold all that is known about some lines."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from pronoun_mt.cast.cast import Entry
from pronoun_mt.text.chunks import CHUNK_LINES, Context
from pronoun_mt.text.segment import Segment

TIMEOUT = 120.0
CONCURRENCY = 4
KEY_VARIABLE = "PRONOUN_MT_API_KEY"


class Request(NamedTuple):
    """Consecutive lines of one document. Each has its speaker and its recovered pronouns."""

    segments: Sequence[Segment]
    before: Sequence[Segment] = ()  # context, not to be translated
    after: Sequence[Segment] = ()
    glossary: Sequence[Entry] = ()  # the cast's entries that occur in `segments`


class Reply(NamedTuple):
    """What came back for one segment."""

    english: str = ""
    warnings: tuple[str, ...] = ()  # shown to the user with the file and the line


class Settings(NamedTuple):
    """The options that go with `--translator`."""

    timeout: float = TIMEOUT
    # The rest is for an endpoint.
    model: str | None = None
    instructions: str | None = None
    concurrency: int = CONCURRENCY
    ledger: Path | None = None  # the file that counts the tokens used


class TranslationBackend(Protocol):
    @property
    def recovery_threshold(self) -> float | None:
        """The probability that it wants a pronoun to have, or None for the recoverer's own."""

    def translate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        """For each request, one reply for each of its segments."""


class TranslatorSpec(Protocol):
    """What `--translator` was parsed into. It is light, and can be pickled for a worker."""

    @property
    def context(self) -> Context:
        """The lines that its backend wants around a request."""
        return Context()

    @property
    def chunk_lines(self) -> int:
        """How many lines its backend wants in one call."""
        return CHUNK_LINES

    def load(self, device: str) -> TranslationBackend: ...

    def fingerprint(self) -> str:
        """Text that changes whenever the backend's results could. It holds no secret."""
