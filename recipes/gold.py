"""Split mZPRT's dev sets, by document, into parts to train on, to tune on, and to hold out.

Usage: python recipes/gold.py MZPRT OUT. Writes train.zh, tuning.{zh,en} and SET.held-out.{zh,en}.
"""

import sys
from collections import defaultdict
from pathlib import Path

from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.segment import DOCUMENT_MARKER

# Neighbouring documents share a question or a story, so the held-out ones are the last in a row.
# Subtitles have a test set instead.
FIRST_HELD_OUT = {"subtitles": None, "qa": 46, "fiction": 6}
TUNING_STEP = 3  # of the rest, one document in so many


def main(mzprt: Path, out: Path) -> None:
    parts = defaultdict(list)
    for name, first_held_out in FIRST_HELD_OUT.items():
        document = -1
        for pair in zip(
            *(read_texts(mzprt / f"{name}.dev.{x}") for x in ("zh", "en")), strict=True
        ):
            document += pair[0].strip() == DOCUMENT_MARKER
            if first_held_out is not None and document >= first_held_out:
                parts[f"{name}.held-out"].append(pair)
            else:
                parts["tuning" if document % TUNING_STEP == 1 else "train"].append(pair)
    out.mkdir(parents=True, exist_ok=True)
    for part, pairs in parts.items():
        for language, lines in zip(("zh", "en"), zip(*pairs, strict=True), strict=True):
            write_lines(out / f"{part}.{language}", lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
