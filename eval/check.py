"""How many swapped pronouns `check` finds in reference translations, and how often it cries wolf.

Usage: python eval/check.py SET... [--model BUNDLE] [--tune]. A SET is a path less .zh, or a
.tsv.xz file of document, Chinese and English. `FILE.tsv.xz:4` takes every fourth document.
"""

import argparse
import itertools
import lzma
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mzprt import LabelledSet
from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.checker import Checker, slots_of
from pronoun_mt.checking.english import EnglishLine, Mention
from pronoun_mt.checking.findings import Finding, mended
from pronoun_mt.checking.persons import CHINESE, Person, person_of
from pronoun_mt.checking.pronouns import probability_of
from pronoun_mt.checking.rewriting import rewrite
from pronoun_mt.metrics.bootstrap import estimate
from pronoun_mt.text.segment import Gap, ends_document
from pronoun_mt.text.segmentation import segment

I, WE, YOU, HE, SHE, THEY, _ = Person  # noqa: E741
SWAPS = {
    "gender": {HE: [SHE], SHE: [HE]},
    "person": {
        I: [YOU, YOU, HE, SHE],
        YOU: [I, I, HE, SHE],
        HE: [I, YOU],
        SHE: [I, YOU],
        WE: [YOU, THEY],
        THEY: [WE, YOU],
    },
    "number": {I: [WE], WE: [I], HE: [THEY], SHE: [THEY], THEY: [HE, SHE]},
}
WRONG_SHARE = 0.1  # probabilities are for a translation with this share of its pronouns wrong


class Swap(NamedTuple):
    english: str
    offset: int
    kind: str
    chinese: str  # whether it writes the pronoun or drops it, or "unclear"


class Data:
    def __init__(self, name: str) -> None:
        path, _, step = name.partition(":")
        self.name = f"`{Path(path).name.removesuffix('.tsv.xz')}`"
        if path.endswith(".xz"):
            pairs = list(_read_table(Path(path), int(step or 1)))
            self.gold, self.english = [Segment(x) for x, _ in pairs], [x for _, x in pairs]
        else:
            labelled = LabelledSet(path)
            self.gold = labelled.gold
            self.english = labelled.english.read_text("utf-8").split("\n")[: len(self.gold)]
        self.raw = [Segment(line.text) for line in self.gold]
        self.slots: list[list[Gap]] = []

    def swaps(self, seed: int) -> list[Swap | None]:
        rng = random.Random(seed)
        return [_swap(x, y, rng) for x, y in zip(self.gold, self.english, strict=True)]

    def lines(self, english: Sequence[str]) -> Iterator[tuple[Segment, str, list[Gap]]]:
        return zip(self.raw, english, self.slots, strict=True)


def _read_table(path: Path, step: int) -> Iterator[tuple[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        for number, (_, document) in enumerate(itertools.groupby(rows, lambda x: x[0])):
            if number % step == 0:
                yield from ((chinese, english) for _, chinese, english in document)
                yield "", ""


def _swap(gold: Segment, english: str, rng: random.Random) -> Swap | None:
    """One of the line's personal pronouns, with its verb made to agree."""
    line = EnglishLine(english)
    mentions = [x for x in line.mentions if x.person is not Person.IT and not x.is_idiom]
    if not mentions:
        return None
    mention = rng.choice(mentions)
    kind = rng.choice([kind for kind, swaps in SWAPS.items() if mention.person in swaps])
    change, agreement, _ = rewrite(line, mention, rng.choice(SWAPS[kind][mention.person]))
    shift = sum(len(x.new) - len(x.old) for x in agreement if x.offset < change.offset)
    swapped = mended(english, [Finding("pronoun", *change, 1, "", agreement)])
    return Swap(swapped, change.offset + shift, kind, _in_the_chinese(gold, line, mention))


def _in_the_chinese(gold: Segment, line: EnglishLine, mention: Mention) -> str:
    """By counting, so that the checker's own alignment has no say in what it is scored on."""
    written = sum(CHINESE.get(word) == mention.person for word in segment(gold.text).words)
    if written >= sum(x.person == mention.person for x in line.mentions):
        return "written"
    is_tagged = any(person_of(x.pronoun) == mention.person for x in gold.pronouns)
    return "dropped" if is_tagged and not written else "partly written" if written else "neither"


def _share(counts: Sequence[Sequence[int]]) -> str:
    """From each line's hits and tries."""
    tries = sum(line[1] for line in counts)
    score = tries and estimate(counts, lambda total: 100 * total[0] / max(total[1], 1))
    return f"{score} of {tries:,}" if tries else "–"


def measure(data: Data, checker: Checker, seeds: int) -> dict[str, str]:
    def pronoun_findings(english: Sequence[str]) -> list[list[Finding]]:
        found = checker.check(data.lines(english), Cast())
        return [[x for x in line if x.kind == "pronoun"] for line in found]

    names = ["written", "dropped", "partly written", "neither", *SWAPS, "restored"]
    counts = {name: np.zeros((len(data.raw), 2), int) for name in names}
    for seed in range(seeds):
        swaps = data.swaps(seed)
        found = pronoun_findings([swap.english if swap else "" for swap in swaps])
        for number, (swap, findings) in enumerate(zip(swaps, found, strict=True)):
            if swap is None:
                continue
            hit = any(x.offset == swap.offset for x in findings)
            counts[swap.chinese][number] += hit, 1
            if swap.chinese == "written":
                counts[swap.kind][number] += hit, 1
            if sure := [x for x in findings if x.is_sure]:
                counts["restored"][number] += mended(swap.english, sure) == data.english[number], 1

    spoken = [not ends_document(line.text) for line in data.raw]
    untouched = list(itertools.compress(checker.check(data.lines(data.english), Cast()), spoken))
    shares = {name: _share(count.tolist()) for name, count in counts.items()}
    return {
        "Swaps found, where the Chinese writes the pronoun": shares["written"],
        **{f"… of {kind}": shares[kind] for kind in SWAPS},
        "Swaps found, where the Chinese drops it": shares["dropped"],
        "… where it writes that person less often than the English": shares["partly written"],
        "… where it neither writes it nor has it tagged": shares["neither"],
        "Swapped lines that `--fix` changes, and restores exactly": shares["restored"],
        "Untouched lines with a pronoun finding": _share(
            [(any(x.kind == "pronoun" for x in line), 1) for line in untouched]
        ),
        "Untouched lines with a number finding": _share(
            [(any(x.kind == "number" for x in line), 1) for line in untouched]
        ),
        "Untouched lines changed by `--fix`": _share(
            [(any(x.is_sure for x in line), 1) for line in untouched]
        ),
    }


def scored(data: Data, checker: Checker) -> Iterator[tuple[float, ...]]:
    """For each pronoun that could be reported: its signs, its probability, and the truth."""
    swaps = data.swaps(seed=0)
    for english in (data.english, [swap.english if swap else "" for swap in swaps]):
        is_swapped = english is not data.english
        judged = checker.judged(data.lines(english), Cast())
        for swap, (_, pair, judgements) in zip(swaps, judged, strict=True):
            for x in judgements:
                offset = pair and pair.english.spans[x.mention.position][0]
                if x.evidence and (not is_swapped or (swap and swap.offset == offset)):
                    yield *x.signs, probability_of(x, checker.settings), is_swapped


def weighted(sets: Sequence[Data], checker: Checker) -> np.ndarray:
    """Rows of `scored`, with the weight that makes `WRONG_SHARE` of each set's pronouns wrong."""
    rows = []
    for data in sets:
        pronouns = sum(len(EnglishLine(line).mentions) for line in data.english)
        swaps = sum(map(bool, data.swaps(seed=0)))
        weights = (1 - WRONG_SHARE) / pronouns, WRONG_SHARE / swaps
        rows += [(*x, weights[int(x[-1])]) for x in scored(data, checker)]
    return np.array(rows)


def tune(sets: Sequence[Data], checker: Checker) -> None:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    print(*table("Recovery weight", "Weights", "Log loss"), sep="\n")
    for weight in (0.5, 1.0):
        checker.settings = replace(checker.settings, recovery_weight=weight)
        rows = weighted(sets, checker)
        signs, truth, weights = rows[:, :-3], rows[:, -2], rows[:, -1] / rows[:, -1].mean()
        fitted = LogisticRegression(fit_intercept=False).fit(signs, truth, weights)
        loss = log_loss(truth, fitted.predict_proba(signs), sample_weight=weights)
        print(row(weight, fitted.coef_[0].round(2).tolist(), f"{loss:.4f}"))


def calibration(sets: Sequence[Data], checker: Checker) -> None:
    probabilities, truth, weights = weighted(sets, checker)[:, -3:].T
    print("", *table("Probability given", "Its mean", "Share that were swaps"), sep="\n")
    for low, high in itertools.pairwise([checker.settings.report, 0.7, 0.9, 1]):
        chosen = (low <= probabilities) & (probabilities < high)
        means = (np.average(x[chosen], weights=weights[chosen]) for x in (probabilities, truth))
        print(row(f"{low:.0%} to {high:.0%}", *(f"{mean:.0%}" for mean in means)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Data)
    parser.add_argument("--model")
    parser.add_argument("--seeds", type=int, default=3, help="how many swaps to make in each line")
    parser.add_argument("--tune", action="store_true", help="fit checking/pronouns.py's Settings")
    arguments = parser.parse_args()
    recoverer, checker = Recoverer.load(arguments.model), Checker()
    for data in arguments.sets:
        data.slots = list(slots_of(recoverer, data.raw))
    if arguments.tune:
        tune(arguments.sets, checker)
        return
    results = [measure(data, checker, arguments.seeds) for data in arguments.sets]
    print(*table("%", *(data.name for data in arguments.sets)), sep="\n")
    for name in results[0]:
        print(row(name, *(result[name] for result in results)))
    calibration(arguments.sets, checker)


if __name__ == "__main__":
    main()
