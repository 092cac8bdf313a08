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


class Comparison(NamedTuple):
    baseline: float
    difference: Estimate
    p_value: float  # two-sided


Scores = Callable[[NDArray[np.float64]], ArrayLike]
Score = Callable[[NDArray[np.float64]], float]


def bootstrap(
    statistics: ArrayLike, scores: Scores, repeats: ArrayLike | None = None
) -> list[Estimate]:
    """`statistics` has a row of counts per line, and `scores` maps their sum to some scores.

    `repeats` says how many lines each row stands for, where equal rows were merged.
    """
    return _estimates(*_resample(statistics, scores, repeats))


def estimate(statistics: ArrayLike, score: Score) -> Estimate:
    return bootstrap(statistics, lambda total: [score(total)])[0]


def compare(statistics: ArrayLike, baseline: ArrayLike, score: Score) -> Comparison:
    """Both systems are scored on the same resampled lines, so what they share cancels."""

    def scores(total: NDArray[np.float64]) -> list[float]:
        ours, theirs = map(score, np.split(total, 2))
        return [theirs, ours - theirs]

    whole, samples = _resample(np.hstack([statistics, baseline]), scores, None)
    rarer_side = min((samples[:, 1] <= 0).sum(), (samples[:, 1] >= 0).sum())
    p_value = min(2 * (int(rarer_side) + 1) / (RESAMPLES + 1), 1.0)
    return Comparison(float(whole[0]), _estimates(whole, samples)[1], p_value)


def _resample(
    statistics: ArrayLike, scores: Scores, repeats: ArrayLike | None
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    rows = np.asarray(statistics, dtype=np.float64)
    weights = np.ones(len(rows)) if repeats is None else np.asarray(repeats)
    rng, lines = np.random.default_rng(SEED), int(weights.sum())
    samples = [scores(rng.multinomial(lines, weights / lines) @ rows) for _ in range(RESAMPLES)]
    return np.asarray(scores(weights @ rows)), np.array(samples)


def _estimates(whole: NDArray[np.float64], samples: NDArray[np.float64]) -> list[Estimate]:
    low, high = np.percentile(samples, [2.5, 97.5], axis=0)
    return list(map(Estimate, whole.tolist(), low.tolist(), high.tolist()))
