"""Split the general text, by document, into parts to train on, to tune on, and to hold out.

Usage: python general.py DATA OUT. Writes general.tuning.{zh,en} and general.held-out.{zh,en}.
"""

import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from inputs import Rows, read_named

from pronoun_mt.documents.writing import write_lines

PARTS = 40  # one is for tuning, and two are held out


def read_general(folder: Path, part: str) -> Iterator[Rows]:
    """`part` is train, tuning or held-out."""
    for name, rows in read_named(folder / "general"):
        number = zlib.crc32(name.encode()) % PARTS
        if part == {0: "tuning", 1: "held-out", 2: "held-out"}.get(number, "train"):
            yield rows


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for part in ("tuning", "held-out"):
        rows = [row for rows in read_general(data / "zh", part) for row in (*rows, ["[doc]"] * 2)]
        for language, lines in zip(("zh", "en"), zip(*rows, strict=True), strict=True):
            write_lines(out / f"general.{part}.{language}", lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
