"""Millions of integer sequences, stored as two arrays."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save


@dataclass(frozen=True)
class Ragged:
    values: NDArray[np.int32]
    starts: NDArray[np.int64]  # one more than there are rows

    @classmethod
    def of(cls, rows: Iterable[Iterable[int]]) -> "Ragged":
        values, starts = array("i"), array("q", [0])
        for row in rows:
            values.extend(row)
            starts.append(len(values))
        return cls(np.array(values, dtype=np.int32), np.array(starts, dtype=np.int64))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> NDArray[np.int32]:
        return self.rows(row, row + 1)

    def rows(self, start: int, stop: int) -> NDArray[np.int32]:
        """Consecutive rows, end to end."""
        return self.values[self.starts[start] : self.starts[stop]]


def save_ragged(columns: Mapping[str, Ragged], path: Path) -> None:
    arrays: dict[str, np.ndarray] = {}
    for name, column in columns.items():
        arrays |= {f"{name}.values": column.values, f"{name}.starts": column.starts}
    path.write_bytes(save(arrays))


def load_ragged(path: Path) -> dict[str, Ragged]:
    arrays = load_file(path)
    names = {key.rpartition(".")[0] for key in arrays}
    return {name: Ragged(arrays[f"{name}.values"], arrays[f"{name}.starts"]) for name in names}
