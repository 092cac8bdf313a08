"""95% intervals, by resampling per-line statistics."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES, SEED = 1000, 12345
SIGNATURE = f"bs:{RESAMPLES}|seed:{SEED}"


class Estimate(NamedTuple):
    score: float
    low: float
    high: float

    def __str__(self) -> str:
        return self.format(1)

    def format(self, digits: int) -> str:
        return f"{self.score:.{digits}f} [{self.low:.1f}, {self.high:.1f}]"

    def to_json(self) -> dict[str, float]:
        return {key: round(value, 2) for key, value in self._asdict().items()}


def bootstrap(
    statistics: ArrayLike,
    scores: Callable[[NDArray[np.float64]], ArrayLike],
    repeats: ArrayLike | None = None,
) -> list[Estimate]:
    """`statistics` has a row of counts per line, and `scores` maps their sum to some scores.

    `repeats` says how many lines each row stands for, where equal rows were merged.
    """
    rows = np.asarray(statistics, dtype=np.float64)
    weights = np.ones(len(rows)) if repeats is None else np.asarray(repeats)
    rng, lines = np.random.default_rng(SEED), int(weights.sum())
    samples = [scores(rng.multinomial(lines, weights / lines) @ rows) for _ in range(RESAMPLES)]
    low, high = np.percentile(np.array(samples), [2.5, 97.5], axis=0)
    return list(
        map(Estimate, np.asarray(scores(weights @ rows)).tolist(), low.tolist(), high.tolist())
    )
