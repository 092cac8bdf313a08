"""A recoverer's scores, what its context gives, its kinds of error, and its calibration.

Usage: python eval/recovery.py SET... [--model BUNDLE]. A SET is a path, less .zh.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from mzprt import LabelledSet
from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.metrics.bootstrap import compare
from pronoun_mt.metrics.rows import precision_recall_f1
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE

Pairs = Sequence[tuple[Segment, Segment]]
KINDS = ("Right", "Wrong pronoun", "Wrong place", "Missed", "Invented")
BINS = (0.1, 0.2, 0.3, 0.5, 0.7, 1.0)


def items(line: Segment) -> set[tuple[int, str]]:
    return {(pronoun.offset, pronoun.pronoun) for pronoun in line.pronouns}


def in_other_context(recoverer: Recoverer, data: LabelledSet, swapped: bool) -> list[Segment]:
    """Each line alone, or among lines of the document halfway round the set."""
    documents, results = data.documents, []
    for number, document in enumerate(documents):
        other = documents[(number + len(documents) // 2) % len(documents)] * swapped
        for index, line in enumerate(document):
            # As many neighbours as the line really has, so that only their words differ.
            counts = min(index, BEFORE), min(len(document) - index - 1, AFTER)
            start = index - counts[0]
            window = list(itertools.islice(itertools.cycle(other), start, start + sum(counts)))
            window.insert(counts[0], line)
            results.append(recoverer.recover(window)[counts[0] * swapped])
    return results


def f1_loss(pairs: Pairs, others: Sequence[Segment]) -> str:
    def counts(gold: Segment, output: Segment) -> list[int]:
        return [len(gold.pronouns), len(output.pronouns), len(items(gold) & items(output))]

    worse = [counts(gold, other) for (gold, _), other in zip(pairs, others, strict=True)]
    usual = [counts(*pair) for pair in pairs]
    return str(
        compare(worse, usual, lambda total: precision_recall_f1(total[None])[0, 2]).difference
    )


def error_kinds(gold: Segment, output: Segment) -> Iterator[str]:
    missed, spare = items(gold) - items(output), items(output) - items(gold)
    yield from ["Right"] * len(items(gold) & items(output))
    for kind, shared in (("Wrong pronoun", 0), ("Wrong place", 1)):
        for one, other in itertools.product(sorted(missed), sorted(spare)):
            if one[shared] == other[shared] and one in missed and other in spare:
                missed.remove(one)
                spare.remove(other)
                yield kind
    yield from ["Missed"] * len(missed) + ["Invented"] * len(spare)


def calibration(pairs: Pairs) -> list[str]:
    outcomes = np.array(
        [
            (pronoun.probability, (pronoun.offset, pronoun.pronoun) in items(gold))
            for gold, output in pairs
            for pronoun in output.pronouns
        ],
        dtype=float,
    )
    rows = table("Probability", "Candidates", "Mean probability", "Right")
    for low, high in itertools.pairwise(BINS):
        inside = outcomes[(outcomes[:, 0] > low) & (outcomes[:, 0] <= high)]
        means = (f"{100 * mean:.0f}" for mean in inside.sum(0) / max(len(inside), 1))
        rows.append(row(f"{100 * low:.0f}–{100 * high:.0f}", len(inside), *means))
    return rows


def abstentions(pairs: Pairs) -> str:
    gaps = [(gap, dict(items(gold))) for gold, output in pairs for gap in output.undecided]
    missing = sum(gap.offset in gold for gap, gold in gaps)
    listed = sum(gold.get(gap.offset) in dict(gap.candidates) for gap, gold in gaps)
    return f"{len(gaps)} undecided: {missing} hold a pronoun, and {listed} list the right one"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=LabelledSet)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    recoverer, eager = (Recoverer.load(arguments.model, threshold=x) for x in (None, BINS[0]))
    scores = table("Set", "Precision", "Recall", "Micro F1", "Weighted F1", "Detection F1")
    context = table("Set", "F1 change with another document's context", "With none")
    errors = table("Set", *KINDS)
    usual, everything = [], []
    for data in arguments.sets:
        output = recoverer.recover(data.raw)
        pairs, score = data.pairs(output), data.score(output)
        f1s = (summary.f1 for summary in score.summary.values())
        scores.append(row(data.name, score.micro.precision, score.micro.recall, *f1s))
        others = (in_other_context(recoverer, data, swapped) for swapped in (True, False))
        context.append(row(data.name, *(f1_loss(pairs, other) for other in others)))
        kinds = Counter(kind for pair in pairs for kind in error_kinds(*pair))
        errors.append(row(data.name, *(kinds[kind] for kind in KINDS)))
        usual += pairs
        everything += data.pairs(eager.recover(data.raw))
    for lines in (scores, context, errors, calibration(everything), [abstentions(usual)]):
        print(*lines, "", sep="\n")


if __name__ == "__main__":
    main()
