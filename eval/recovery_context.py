"""What a recoverer gets from the lines around each line.

Usage: python eval/recovery_context.py SET... [--model BUNDLE]. A SET is a path, less .zh.
"""

import itertools
from collections.abc import Iterator, Sequence

from mzprt import LabelledSet, sets_and_model
from recovery import Pairs, items
from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.metrics.bootstrap import compare
from pronoun_mt.metrics.rows import precision_recall_f1
from pronoun_mt.text.chunks import Chunk


def among_strangers(recoverer: Recoverer, data: LabelledSet) -> Iterator[Segment]:
    """Each line among those of the document halfway round the set."""
    documents, context = data.documents, recoverer.context
    for number, document in enumerate(documents):
        stranger = documents[(number + len(documents) // 2) % len(documents)]
        # As many neighbours as the line really has, so that only their words differ.
        others = list(itertools.islice(itertools.cycle(stranger), len(document)))
        for index, line in enumerate(document):
            before, after = others[:index], others[index + 1 :]
            chunk = Chunk(before[-context.before :], [line], after[: context.after])
            yield from recoverer.decide(chunk, recoverer.score(chunk))


def alone(recoverer: Recoverer, data: LabelledSet) -> list[Segment]:
    lines = itertools.chain.from_iterable(data.documents)
    return recoverer.recover(part for line in lines for part in (line, ""))[::2]


def f1_change(pairs: Pairs, others: Sequence[Segment]) -> str:
    def counts(gold: Segment, output: Segment) -> list[int]:
        return [len(gold.pronouns), len(output.pronouns), len(items(gold) & items(output))]

    changed = [counts(gold, other) for (gold, _), other in zip(pairs, others, strict=True)]
    usual = [counts(*pair) for pair in pairs]
    comparison = compare(changed, usual, lambda total: precision_recall_f1(total[None])[0, 2])
    return str(comparison.difference)


def main() -> None:
    arguments = sets_and_model(__doc__)
    recoverer = Recoverer.load(arguments.model)
    print(*table("Set", "F1 change with another document's context", "With none"), sep="\n")
    for data in arguments.sets:
        pairs = data.pairs(recoverer.recover(data.raw))
        outputs = list(among_strangers(recoverer, data)), alone(recoverer, data)
        print(row(data.name, *(f1_change(pairs, output) for output in outputs)), flush=True)


if __name__ == "__main__":
    main()
