"""Choose passages for the encoder to read. A CPU gets through few, so they should be rich.

Usage: python recipes/excerpts.py CHARACTERS LEAST FILE > EXCERPTS. LEAST is a passage's `worth`.
"""

import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.recovery.labels.stored_text import WINDOW_LENGTH
from pronoun_mt.text.segment import Segment, ends_document

SHORTEST = 120
THIRD_PERSON = re.compile("[他她]")


def passages(lines: Iterable[Segment]) -> Iterator[list[Segment]]:
    passage: list[Segment] = []
    for line in lines:
        if ends_document(line.text) or size([*passage, line]) > WINDOW_LENGTH:
            if SHORTEST <= size(passage) <= WINDOW_LENGTH:
                yield passage
            passage = []
        if not ends_document(line.text):
            passage.append(line)


def size(passage: list[Segment]) -> int:
    return sum(len(line.text) + 1 for line in passage)


def worth(passage: list[Segment]) -> float:
    """A dropped pronoun counts 1, or 2 if it is 他 or 她. A written 他 or 她 counts a half."""
    dropped = [pronoun.pronoun for line in passage for pronoun in line.pronouns]
    written = sum(len(THIRD_PERSON.findall(line.text)) for line in passage)
    return len(dropped) + len(THIRD_PERSON.findall("".join(dropped))) + written / 2


def main(characters: int, least: float, path: Path) -> None:
    rich = [passage for passage in passages(read_labelled(path)) if worth(passage) >= least]
    random.Random(1).shuffle(rich)
    for passage in rich:
        characters -= size(passage)
        if characters < 0:
            break
        print(*map(format_jsonl, passage), "", sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]))
