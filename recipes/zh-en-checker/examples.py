"""Describe each English pronoun of some parallel text, for fit.py. Its own person is the label.

Usage: python examples.py DATA OUT.npz, with recipes/ on PYTHONPATH.
"""

import random
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpus import clean, clean_english
from inputs import read_documents

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.chinese import ChineseLine
from pronoun_mt.checking.english import EnglishLine, Mention
from pronoun_mt.checking.features import CONTEXT_LINES, MOST_WRITTEN, LinePair, Sources
from pronoun_mt.checking.lexicon import Table, load_table
from pronoun_mt.checking.persons import Person
from pronoun_mt.text.segment import Segment, has_chinese

Passage = list[tuple[str, str]]

LINES = {
    "msctd": 110_000,
    "tvsub": 70_000,
    "xdailydialog": 15_000,
    "classics": 80_000,
    "general": 15_000,
    "novels": 5_000,
}
PASSES = {"novels": 4}  # Chinese fiction is scarce, and its translators take the most liberties
TUNING_STEPS = {"novels": 4, "msctd": 120}  # one document in so many tunes eval/check.py's settings
SAMPLED = ("00", "20", "40", "60", "80")
PASSAGE_LINES = 40
JOINED = 0.06  # the share of lines that are joined to the next, as in a paragraph
DRIFTED = 0.12  # the share of examples in which one person is wrong throughout the line
EXCHANGED = 0.1  # and in which two people have changed places
MAX_CHARACTERS = 300


def episodes(data: Path) -> Iterator[Passage]:
    """One in twenty of TVsub's."""
    files = {}
    with tarfile.open(data / "tvsub/train.tar.xz") as archive:
        for member in archive:
            if Path(member.name).stem.endswith(SAMPLED) and (stream := archive.extractfile(member)):
                files[Path(member.name).name] = stream.read().decode().split("\n")
    for stem in sorted({Path(name).stem for name in files}):
        yield list(zip(files[f"{stem}.zh"], files[f"{stem}.en"], strict=True))


def documents(data: Path, name: str) -> Iterator[Passage]:
    if name == "tvsub":
        yield from episodes(data)
        return
    for number, rows in enumerate(read_documents(data / name)):
        if name not in TUNING_STEPS or number % TUNING_STEPS[name]:
            yield [(row[0], row[1]) for row in rows]


def passages(data: Path, name: str, rng: random.Random) -> Iterator[Passage]:
    """A sample of about `LINES[name]` lines, in runs that keep their context."""
    runs = [
        document[start : start + PASSAGE_LINES]
        for document in documents(data, name)
        for start in range(0, len(document), PASSAGE_LINES)
    ]
    rng.shuffle(runs)
    left = LINES[name]
    while runs and left > 0:
        passage: Passage = []
        for chinese, english in runs.pop():
            pair = clean(chinese), clean_english(english)
            if passage and rng.random() < JOINED:
                last = passage.pop()
                pair = f"{last[0]} {pair[0]}", f"{last[1]} {pair[1]}"
            passage.append(pair)
            left -= 1
        yield passage


def misled(mentions: list[Mention], own: Mention, rng: random.Random) -> list[Mention]:
    """Mistakes come together, so the network must not trust the line's other pronouns."""
    chance, other = rng.random(), rng.choice(mentions).person
    if chance < DRIFTED:
        wrong = {other: rng.choice(list(Person))}
    elif chance < DRIFTED + EXCHANGED:
        wrong = {own.person: other, other: own.person}
    else:
        return mentions
    return [x._replace(person=wrong.get(x.person, x.person)) for x in mentions]


def examples(passage: Passage, table: Table, rng: random.Random) -> Iterator[tuple[Sources, int]]:
    before: list[ChineseLine] = []
    for text, translation in passage:
        chinese, english = ChineseLine(Segment(text), Cast()), EnglishLine(translation)
        if english.mentions and len(text) <= MAX_CHARACTERS and not has_chinese(translation):
            pair = LinePair(chinese, english, before[-CONTEXT_LINES:], table)
            mentions = english.mentions
            for index, mention in enumerate(mentions):
                english.mentions = misled(mentions, mention, rng)
                if not mention.is_idiom:
                    yield pair.sources(index), mention.person
        before.append(chinese)


def main(data: Path, output: Path) -> None:
    table, rng = load_table(), random.Random(0)
    arrays = defaultdict(list)
    for name in [corpus for corpus in LINES for _ in range(PASSES.get(corpus, 1))]:
        for passage in passages(data, name, rng):
            for sources, label in examples(passage, table, rng):
                padding = MOST_WRITTEN - len(sources.written)
                own = np.zeros((len(sources.own) + padding, len(sources.own[0])), np.float16)
                own[: len(sources.own)] = sources.own
                arrays["own"].append(own)
                arrays["shared"].append(np.array(sources.shared, np.float16))
                arrays["cues"].append(np.array(sources.cues, np.int32))
                arrays["persons"].append(np.array(sources.persons + [-1] * padding, np.int8))
                arrays["labels"].append(np.array(label, np.int8))
        print(f"{name}: {len(arrays['labels']):,} examples so far", file=sys.stderr)
    np.savez(output, allow_pickle=False, **{name: np.stack(x) for name, x in arrays.items()})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
