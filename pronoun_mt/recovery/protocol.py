"""The recovery seam. A backend only scores slots, and `Recoverer` decides what to insert."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.text.chunks import Chunk, Context

NO_PRONOUN = 0  # the first label, and the first column of the probabilities


class Slots(NamedTuple):
    """The places in a chunk's lines where a pronoun could be missing, in reading order."""

    lines: NDArray[np.int64]  # [slots], into `chunk.lines`
    offsets: NDArray[np.int64]  # [slots], into that line's `text`
    clauses: NDArray[np.int64]  # [slots], a number from 0 that the slots of one clause share
    probabilities: NDArray[np.float32]  # [slots, labels]
    unshifted: NDArray[np.float32] | None = None  # the backend's own, once the cast has moved them


class Thresholds(NamedTuple):
    """The probability that a pronoun needs, unless the user says otherwise."""

    recovery: float  # for the best F1
    translation: float  # stricter, as a translator follows a wrong pronoun
    calibrated: bool  # only then can the probabilities say that a slot is undecided


class Attended(NamedTuple):
    """A stretch of text that a slot looked at."""

    line: int  # into `chunk.lines`, and negative for one of `chunk.before`
    span: tuple[int, int]  # all of that line, unless the backend reads it in parts
    words: list[tuple[int, int, float]]  # spans of the line, each with its share of the attention
    share: float  # the whole stretch's


class RecoveryBackend(Protocol):
    @property
    def labels(self) -> Sequence[str]:
        """What each column stands for: "none", and then pronouns in simplified script."""

    @property
    def thresholds(self) -> Thresholds: ...

    def score(self, chunk: Chunk) -> Slots:
        """The result must not depend on where chunks are cut, or on another document."""

    def attention(self, chunk: Chunk, slots: Sequence[int]) -> list[list[Attended]]:
        """What each of these rows of `score(chunk)` looked at, for `explain`."""


class RecoverySpec(Protocol):
    """What `--model` was parsed into. It is light, and can be pickled for a worker."""

    @property
    def context(self) -> Context:
        """The lines that its backend wants around a chunk. A chunk may bring more."""

    def load(self, device: str) -> RecoveryBackend: ...

    def fingerprint(self) -> str:
        """Text that changes whenever the backend's results could. It holds no secret."""
