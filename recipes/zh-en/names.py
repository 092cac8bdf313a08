"""The names that a document's two sides share, found by which lines they occur in."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pronoun_mt.corpus.parallel import Pair
from pronoun_mt.text.segment import substitute

# A capital that no sentence's start explains.
INNER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)?|(?<=Mr\. )[A-Z][a-z]+")
CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)?")
HAN = re.compile(r"[\u4e00-\u9fff]+")
NOT_NAMES = frozenset(
    "Mr Mrs Miss Sir Madam Lady Lord God Mom Dad Mother Father Uncle Aunt Doctor Captain King "
    "Queen Christmas English Chinese French American China America Monday Tuesday Wednesday "
    "Thursday Friday Saturday Sunday Grandma Grandpa Daddy Mommy Agent Detective The".split()
)
LEAST_LINES, MOST_LINES, LEAST_DICE, LONGEST = 3, 12, 0.6, 6


def find_names(document: Sequence[Pair]) -> dict[str, str]:
    """Each Chinese name, with its English."""
    names = {name for pair in document for name in INNER_NAME.findall(pair.english)}
    lines = defaultdict(list)
    for pair in document:
        for words in CAPITALISED.findall(pair.english):
            for name in names.intersection([words, *words.split()]):
                lines[name].append(pair.chinese.text)
    whole = "\n".join(pair.chinese.text for pair in document)
    best: dict[str, tuple[float, str]] = {}
    for name, own in sorted(lines.items()):
        if len(own) >= LEAST_LINES and NOT_NAMES.isdisjoint(name.split()):
            dice, _, chinese = max(_candidates(own, whole), default=(0, 0, ""))
            if dice >= LEAST_DICE:
                best[chinese] = max(best.get(chinese, (0, "")), (dice, name))
    return {chinese: name for chinese, (_, name) in best.items()}


def _candidates(lines: list[str], whole: str) -> list[tuple[float, int, str]]:
    sample = lines[:MOST_LINES]
    counts = Counter(string for line in sample for string in _strings(line))
    common = [string for string, count in counts.items() if 2 * count > len(sample)]
    return [
        (2 * sum(x in line for line in lines) / (len(lines) + whole.count(x)), len(x), x)
        for x in common
    ]


def _strings(line: str) -> set[str]:
    return {
        run[start : start + length]
        for run in HAN.findall(line)
        for length in range(2, LONGEST + 1)
        for start in range(len(run) - length + 1)
    }


def with_names_spelt(pair: Pair, names: dict[str, str], pattern: re.Pattern[str]) -> Pair:
    """`prepare translation` then shields them, as it does any word that both sides have."""
    found = [x for x in pattern.finditer(pair.chinese.text) if names[x[0]] in pair.english]
    return Pair(substitute(pair.chinese, ((*x.span(), names[x[0]]) for x in found)), pair.english)
