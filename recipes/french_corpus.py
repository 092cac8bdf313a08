"""Turn the published English–French corpora into one pair of plain files.

Usage: python recipes/french_corpus.py DATA OUT
"""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from inputs import read_documents

from pronoun_mt.documents.writing import write_lines

IT, THEY = re.compile(r"\bit\b", re.IGNORECASE), re.compile(r"\bthey\b", re.IGNORECASE)
# Long sentences cost the most to align and parse, and are the least like speech.
# "They" is the rarer pronoun, so it is allowed more.
MAX_WORDS_WITH_IT, MAX_WORDS_WITH_THEY = 24, 45


def is_wanted(english: str) -> bool:
    length = len(english.split())
    return bool(
        (length <= MAX_WORDS_WITH_IT and IT.search(english))
        or (length <= MAX_WORDS_WITH_THEY and THEY.search(english))
    )


def europarl(data: Path) -> Iterator[list[list[str]]]:
    """Each wanted sentence, with the two before it."""
    for rows in read_documents(data / "europarl"):
        wanted = [is_wanted(english) for english, _ in rows]
        kept = [any(wanted[index : index + 3]) for index in range(len(rows))]
        runs = itertools.groupby(zip(kept, rows, strict=True), lambda item: item[0])
        yield from ([row for _, row in run] for keep, run in runs if keep)


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    written = list(europarl(data))
    write_lines(out / "written-documents", [str(len(written))])  # they come first
    documents = [
        *written,
        *read_documents(data / "opensubtitles"),
        *read_documents(data / "ted"),
    ]
    for column, language in enumerate(("en", "fr")):
        lines = (row[column] for rows in documents for row in [*rows, ["", ""]])
        write_lines(out / f"corpus.{language}", lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
