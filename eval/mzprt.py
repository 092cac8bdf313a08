"""A labelled set: PREFIX.zh, tagged, and PREFIX.en."""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt import Segment
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.metrics.recovery import RecoveryScore, score_recovery
from pronoun_mt.text.segment import ends_document


class LabelledSet:
    def __init__(self, prefix: str) -> None:
        self.name, self.english = f"`{Path(prefix).name}`", Path(f"{prefix}.en")
        self.gold = list(read_labelled(Path(f"{prefix}.zh")))
        self.raw = [Segment(line.text) for line in self.gold]

    def pairs(self, output: Sequence[Segment]) -> list[tuple[Segment, Segment]]:
        pairs = zip(self.gold, output, strict=True)
        return [pair for pair in pairs if not ends_document(pair[0].text)]

    def score(self, output: Sequence[Segment]) -> RecoveryScore:
        return score_recovery(self.pairs(output))

    @property
    def documents(self) -> list[list[Segment]]:
        runs = itertools.groupby(self.raw, lambda line: ends_document(line.text))
        return [list(run) for is_boundary, run in runs if not is_boundary]


def sets_and_model(description: str | None) -> argparse.Namespace:
    """The command line `SET... [--model BUNDLE]`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="+", type=LabelledSet)
    parser.add_argument("--model")
    return parser.parse_args()
