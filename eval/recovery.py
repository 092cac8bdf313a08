"""A recoverer's scores, its kinds of error, and its calibration.

Usage: python eval/recovery.py SET... [--model BUNDLE]. A SET is a path, less .zh.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from mzprt import sets_and_model
from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.metrics.bootstrap import estimate
from pronoun_mt.text.chunks import Chunk

Pairs = Sequence[tuple[Segment, Segment]]
KINDS = ("Right", "Wrong pronoun", "Wrong place", "Missed", "Invented")
BINS = (0.1, 0.2, 0.3, 0.5, 0.7, 1.0)


def items(line: Segment) -> set[tuple[int, str]]:
    return {(pronoun.offset, pronoun.pronoun) for pronoun in line.pronouns}


def third_persons(pairs: Pairs) -> str:
    """Where the gold has 他 or 她 and the output has a pronoun, how often it is that person."""
    counts = []
    for gold, output in pairs:
        given = {offset: word.removesuffix("的") for offset, word in items(output)}
        wanted = ((offset, word.removesuffix("的")) for offset, word in items(gold))
        outcomes = [given[x] == word for x, word in wanted if word in ("他", "她") and x in given]
        counts.append([len(outcomes), sum(outcomes)])
    share = estimate(counts, lambda total: 100 * total[1] / max(total[0], 1))
    return f"{share} of {sum(found for found, _ in counts)}"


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
    arguments = sets_and_model(__doc__)
    recoverer = Recoverer.load(arguments.model)
    eager = Recoverer.load(arguments.model, threshold=BINS[0])
    scores = table("Set", "Precision", "Recall", "Micro F1", "Weighted F1", "Detection F1")
    errors = table("Set", *KINDS, "他 or 她 right, where found")
    usual, everything = [], []
    for data in arguments.sets:
        chunk = Chunk([], data.raw, [])
        slots = recoverer.score(chunk)
        output = recoverer.decide(chunk, slots)
        pairs, score = data.pairs(output), data.score(output)
        f1s = (summary.f1 for summary in score.summary.values())
        scores.append(row(data.name, score.micro.precision, score.micro.recall, *f1s))
        kinds = Counter(kind for pair in pairs for kind in error_kinds(*pair))
        errors.append(row(data.name, *(kinds[kind] for kind in KINDS), third_persons(pairs)))
        usual += pairs
        everything += data.pairs(eager.decide(chunk, slots))
    for lines in (scores, errors, calibration(everything), [abstentions(usual)]):
        print(*lines, "", sep="\n")


if __name__ == "__main__":
    main()
