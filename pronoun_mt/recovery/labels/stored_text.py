"""The text in prepared data. An encoder reads it whole, where other networks read its words."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pronoun_mt.bundles.ragged import Ragged
from pronoun_mt.recovery.networks.vocabulary import LABEL_IDS, LABELS
from pronoun_mt.text.segment import Pronoun, Segment
from pronoun_mt.text.splitting import bounded_spans

WINDOW_LENGTH = 190  # characters and line ends, in a window for training
_OTHER = LABEL_IDS["other"]


class Line(NamedTuple):
    segment: Segment
    is_labelled: bool  # if not, a slot without a pronoun may still have lost one


@dataclass
class TextWriter:
    _texts: list[str] = field(default_factory=list)
    _facts: list[tuple[int, ...]] = field(default_factory=list)
    _documents: list[int] = field(default_factory=list)  # the first line of each

    def start_document(self) -> None:
        self._documents.append(len(self._texts))

    def add(self, line: Line, speaker: int) -> None:
        """`speaker` is 0 if unknown. A line that is longer than a window becomes several."""
        text, pronouns = line.segment.text, line.segment.pronouns
        for start, end in bounded_spans(text, (0, len(text)), WINDOW_LENGTH - 1):
            inside = [p for p in pronouns if start <= p.offset < end + (end == len(text))]
            pairs = [(p.offset - start, LABEL_IDS.get(p.pronoun, _OTHER)) for p in inside]
            self._texts.append(text[start:end])
            self._facts.append((speaker, line.is_labelled, *itertools.chain(*pairs)))

    def columns(self) -> dict[str, Ragged]:
        return {
            "text": Ragged.of(map(ord, text) for text in self._texts),
            "text_labels": Ragged.of(self._facts),
            "text_documents": Ragged.of([self._documents]),
        }


class StoredText:
    def __init__(self, columns: Mapping[str, Ragged]) -> None:
        self._text, self._facts = columns["text"], columns["text_labels"]
        bounds = [*columns["text_documents"].values.tolist(), len(self._text)]
        self.documents = list(itertools.starmap(range, itertools.pairwise(bounds)))
        self.sizes = self._text.lengths + 1

    def __getitem__(self, index: int) -> Line:
        speaker, is_labelled, *pairs = self._facts[index].tolist()
        labels = (LABELS[label] for label in pairs[1::2])
        pronouns = tuple(map(Pronoun, pairs[::2], labels))
        text = "".join(map(chr, self._text[index]))
        return Line(Segment(text, pronouns, str(speaker) if speaker else None), bool(is_labelled))

    def windows(self) -> Iterator[range]:
        """Runs of lines that cover each document."""
        ends = np.cumsum(self.sizes)
        for document in self.documents:
            first = document.start
            while first < document.stop:
                limit = ends[first] - self.sizes[first] + WINDOW_LENGTH
                last = min(int(ends.searchsorted(limit, "right")), document.stop)
                yield range(first, last)
                first = last
