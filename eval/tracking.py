"""What tracking who is talked about adds to a recoverer: the same scores, shifted and not.

Usage: python eval/tracking.py SET... [--model BUNDLE]. A SET is a path, less .zh.
"""

from mzprt import sets_and_model
from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.metrics.bootstrap import compare
from pronoun_mt.metrics.rows import precision_recall_f1
from pronoun_mt.text.chunks import Chunk

THIRD_PERSONS = ("他", "她", "他的", "她的")


def counts(gold: Segment, output: Segment, only_third: bool) -> list[int]:
    wanted, given = (
        {(p.offset, p.pronoun) for p in x.pronouns if p.pronoun in THIRD_PERSONS or not only_third}
        for x in (gold, output)
    )
    return [len(wanted), len(given), len(wanted & given)]


def main() -> None:
    arguments = sets_and_model(__doc__)
    recoverer = Recoverer.load(arguments.model)
    print(*table("Set", "F1 without", "Change", "On 他 and 她, without", "Change"), sep="\n")
    for data in arguments.sets:
        chunk = Chunk([], data.raw, [])
        slots = recoverer.score(chunk)
        assert slots.unshifted is not None
        unshifted = slots._replace(probabilities=slots.unshifted)
        outputs = [data.pairs(recoverer.decide(chunk, x)) for x in (slots, unshifted)]
        cells: list[object] = []
        for only_third in (False, True):
            tracked, plain = ([counts(x, y, only_third) for x, y in pairs] for pairs in outputs)
            result = compare(tracked, plain, lambda total: precision_recall_f1(total[None])[0, 2])
            cells += [f"{result.baseline:.1f}", result.difference]
        print(row(data.name, *cells))


if __name__ == "__main__":
    main()
