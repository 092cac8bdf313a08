"""The WMT16 pronoun-prediction files: five columns, document ids, and submissions."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.reading import WESTERN, display_name, read_in_step, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.classes import CLASSES, class_of

PLACEHOLDER = "REPLACE_"
_LINKS = re.compile(r"(?:\d+-\d+(?: +|$))*")
_TAGGED = re.compile(r".\|(?:[A-Z][\w:$]*|\W+)$")


class Slot(NamedTuple):
    target: int
    source: int


@dataclass(frozen=True)
class Sentence:
    """All that a predictor may see of a line: it has no gold columns."""

    source: list[str]
    target: list[str]
    alignment: str = ""
    document: str = ""

    @cached_property
    def slots(self) -> list[Slot]:
        return [
            Slot(index, int(token[len(PLACEHOLDER) :]))
            for index, token in enumerate(self.target)
            if token.startswith(PLACEHOLDER)
        ]

    @property
    def links(self) -> dict[int, int]:
        """Target position → source position."""
        numbers = list(map(int, self.alignment.replace("-", " ").split()))
        # Links are only a hint, so one that points past either sentence is passed over.
        sources, targets = len(self.source), len(self.target)
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        return {j: i for i, j in pairs if i < sources and j < targets}

    @cached_property
    def lemmatised(self) -> bool:
        """Is the target written as `lemma|POS`?"""
        words = [token for token in self.target if not token.startswith(PLACEHOLDER)]
        return bool(words) and all(_TAGGED.search(word) for word in words[:3])


class TaskLine(NamedTuple):
    sentence: Sentence
    classes: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    def format(self) -> str:
        parts = (self.classes, self.removed, self.sentence.source, self.sentence.target)
        return "\t".join([*map(" ".join, parts), self.sentence.alignment])


def read_task_file(
    path: Path, doc_ids: Path | None = None, *, pair: str | None = None
) -> Iterator[TaskLine]:
    """Given a language pair, every slot must have its class. Without one, the gold isn't read."""
    rows: Iterable[tuple[str, str]] = zip(read_texts(path, WESTERN), itertools.repeat(""))
    if doc_ids is not None:
        rows = read_in_step(path, read_texts(path, WESTERN), doc_ids, read_texts(doc_ids))
    return parse_task_lines(path, rows, pair)


def parse_task_lines(
    path: Path, rows: Iterable[tuple[str, str]], pair: str | None
) -> Iterator[TaskLine]:
    """From the rows of `path`, each with its document."""
    for number, (row, document) in enumerate(rows, 1):
        try:
            yield _parse(row, document.strip(), pair)
        except ValueError as error:
            raise InputError(f"{display_name(path)}, line {number}: {error}") from None


def read_sentences(path: Path, doc_ids: Path | None = None) -> Iterator[Sentence]:
    return (line.sentence for line in read_task_file(path, doc_ids))


def _parse(row: str, document: str, pair: str | None) -> TaskLine:
    columns = row.split("\t") if row.strip() else [""] * 5
    if len(columns) < 5 or any(column.strip() for column in columns[5:]):
        raise ValueError(f"expected 5 tab-separated columns, and found {len(columns)}")
    # Only a plain space separates tokens: French puts a no-break space inside numbers.
    source, target = (list(filter(None, column.split(" "))) for column in columns[2:4])
    sentence = Sentence(source, target, columns[4].strip(), document)
    for token in target:
        if token.startswith(PLACEHOLDER):
            index = token[len(PLACEHOLDER) :]
            if not index.isdecimal() or int(index) >= len(source):
                raise ValueError(f"{token} is out of range: the source has {len(source)} tokens")
    if not _LINKS.fullmatch(sentence.alignment):
        raise ValueError("the alignment must be SOURCE-TARGET index pairs, such as 0-0 1-2")
    if pair is None:
        return TaskLine(sentence)
    return TaskLine(sentence, parse_classes(columns[0], sentence, pair), tuple(columns[1].split()))


def parse_classes(column: str, sentence: Sentence, pair: str) -> tuple[str, ...]:
    """One class for each of the sentence's slots. Raises ValueError with the cause."""
    names = column.split()
    if len(names) != len(sentence.slots):
        raise ValueError(f"{len(sentence.slots)} slot(s), and {len(names)} class(es) in column 1")
    classes = tuple(filter(None, (class_of(name, pair) for name in names)))
    if len(classes) < len(names):
        unknown = next(name for name in names if class_of(name, pair) is None)
        raise ValueError(f'unknown class "{unknown}"; {pair} has {" ".join(CLASSES[pair])}')
    return classes
