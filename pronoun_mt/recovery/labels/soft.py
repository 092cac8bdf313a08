"""Another model's probabilities as labels. They teach more than its choices alone do."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.bundles.ragged import Ragged
from pronoun_mt.recovery.networks.vocabulary import LABEL_IDS, LABELS
from pronoun_mt.recovery.protocol import NO_PRONOUN
from pronoun_mt.text.segment import Pronoun

FIRST_SOFT = 1000  # a label from here on stands for a row of the table
_UNITS = 10_000  # probabilities are stored as whole numbers


@dataclass
class SoftLabelWriter:
    _rows: list[list[int]] = field(default_factory=list)

    def labels(self, pronouns: Iterable[Pronoun]) -> dict[int, int]:
        """A label for each offset. Several pronouns may share one, and "none" has what is left."""
        rows: dict[int, list[int]] = {}
        for pronoun in pronouns:
            if pronoun.pronoun in LABEL_IDS:
                probability = 1 if pronoun.probability is None else pronoun.probability
                row = rows.setdefault(pronoun.offset, [0] * len(LABELS))
                row[LABEL_IDS[pronoun.pronoun]] += round(probability * _UNITS)
        for row in rows.values():
            row[NO_PRONOUN] = max(_UNITS - sum(row), 0)
        labels = {offset: FIRST_SOFT + n for n, offset in enumerate(rows, len(self._rows))}
        self._rows += rows.values()
        return labels

    def columns(self) -> dict[str, Ragged]:
        return {"soft_labels": Ragged.of(self._rows)} if self._rows else {}


def soft_label_table(columns: dict[str, Ragged]) -> NDArray[np.float32]:
    """[rows, labels], in which each row adds up to one."""
    values = columns["soft_labels"].values if "soft_labels" in columns else np.zeros(0, np.int32)
    table = np.array(values, np.float32).reshape(-1, len(LABELS))
    table /= table.sum(1, keepdims=True)
    return table
