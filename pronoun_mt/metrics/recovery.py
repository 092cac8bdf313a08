"""Precision, recall and F1 of recovered pronouns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.metrics import bootstrap
from pronoun_mt.metrics.rows import Row, precision_recall_f1
from pronoun_mt.text.segment import Segment
from pronoun_mt.version import __version__

_GOLD, _OUTPUT, _CORRECT = range(3)
_DETECTION = ""  # counted like a label, which no real one can equal


@dataclass(frozen=True)
class RecoveryScore:
    micro: Row  # the same word at the same offset
    weighted: Row  # the paper's: each pronoun's scores, weighted by its gold count
    detection: Row  # any word at the same offset
    pronouns: dict[str, Row]
    signature: str = f"match:offset+word|{bootstrap.SIGNATURE}|pronoun-mt:{__version__}"

    @property
    def summary(self) -> dict[str, Row]:
        return {"micro": self.micro, "weighted": self.weighted, "detection": self.detection}

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: row.to_json() for name, row in self.summary.items()},
            "pronouns": {name: row.to_json() for name, row in self.pronouns.items()},
            "signature": self.signature,
        }


def score_recovery(lines: Iterable[tuple[Segment, Segment]]) -> RecoveryScore:
    """Score (gold, output) pairs, of which there must be at least one."""
    patterns = Counter(_events(gold, output) for gold, output in lines)
    labels = [_DETECTION, *sorted({label for p in patterns for label, _ in p} - {_DETECTION})]
    columns = {label: index for index, label in enumerate(labels)}
    counts = np.zeros((len(patterns), len(labels), 3))
    for row, pattern in enumerate(patterns):
        for label, event in pattern:
            counts[row, columns[label], event] += 1

    repeats = np.array(list(patterns.values()))
    estimates = iter(bootstrap.bootstrap(counts.reshape(len(counts), -1), _scores, repeats))
    totals = np.tensordot(repeats, counts, 1)
    micro, weighted, detection, *rows = (
        Row(next(estimates), next(estimates), next(estimates), int(gold), int(output))
        for gold, output, _ in [totals[1:].sum(0), totals[1:].sum(0), *totals]
    )
    by_count = sorted(zip(labels[1:], rows, strict=True), key=lambda item: -item[1].gold)
    return RecoveryScore(micro, weighted, detection, dict(by_count))


def _events(gold: Segment, output: Segment) -> tuple[tuple[str, int], ...]:
    def items(segment: Segment) -> Counter[tuple[int, str]]:
        return Counter(
            (p.offset, name) for p in segment.pronouns for name in (p.pronoun, _DETECTION)
        )

    wanted, given = items(gold), items(output)
    events = ((_GOLD, wanted), (_OUTPUT, given), (_CORRECT, wanted & given))
    return tuple(sorted((label, event) for event, found in events for _, label in found.elements()))


def _scores(flat: NDArray[np.float64]) -> NDArray[np.float64]:
    """P, R and F1 of micro, weighted, detection and then each pronoun."""
    counts = flat.reshape(-1, 3)
    each, support = precision_recall_f1(counts), counts[1:, _GOLD]
    weighted = support @ each[1:] / max(support.sum(), 1)
    return np.vstack(
        [precision_recall_f1(counts[1:].sum(0, keepdims=True)), weighted, each]
    ).ravel()


def line_result(gold: Segment, output: Segment) -> dict[str, Any]:
    wanted, given = ({(p.offset, p.pronoun) for p in line.pronouns} for line in (gold, output))
    kinds = {"right": wanted & given, "missed": wanted - given, "invented": given - wanted}
    return {"text": gold.text} | {
        kind: [{"offset": offset, "pronoun": pronoun} for offset, pronoun in sorted(items)]
        for kind, items in kinds.items()
    }
