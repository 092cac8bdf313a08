"""Split the general text, by document, into parts to train on, to tune on, and to hold out.

Usage: python general.py DATA OUT. Writes general.tuning.{zh,en} and general.held-out.{zh,en}.
"""

import itertools
import lzma
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from pronoun_mt.documents.writing import write_lines

PARTS = 40  # one is for tuning, and two are held out
Rows = list[list[str]]


def read_named(path: Path) -> Iterator[tuple[str, Rows]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        for name, document in itertools.groupby(rows, key=lambda row: row[0]):
            yield name, [row[1:] for row in document]


def read_general(folder: Path, part: str) -> Iterator[Rows]:
    """`part` is train, tuning or held-out."""
    for name, rows in read_named(folder / "general.tsv.xz"):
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
