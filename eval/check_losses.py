"""How likely each kind of lost number or name is to be a fault: checking/losses.py's table.

Usage: python eval/check_losses.py FILE.tsv.xz:STEP... as for check.py. Each reference is checked
as it is, and again with one number or name changed, and with one taken out. A cast is made of the
names that a file's references mostly spell in pinyin.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

from check import WRONG_SHARE, Data
from tables import row, table

from pronoun_mt.cast.cast import HE, Cast, Entry
from pronoun_mt.cast.names import find_names, pinyin_of
from pronoun_mt.checking.english import EnglishLine
from pronoun_mt.checking.losses import PROBABILITIES, graded_losses
from pronoun_mt.translation.shields.matching import locate_quantities
from pronoun_mt.translation.shields.protected import find_protected


def cast_of(data: Data) -> Cast:
    seen, kept = Counter[str](), Counter[str]()
    for line, english in zip(data.raw, data.english, strict=True):
        for name in {line.text[start:end] for start, end, _ in find_names(line.text)}:
            seen[name] += 1
            kept[name] += pinyin_of(name) in english
    return Cast(tuple(Entry(x, HE, pinyin_of(x)) for x in seen if 2 * kept[x] > seen[x] > 2))


def faults(chinese: str, english: str, cast: Cast, rng: random.Random) -> Iterator[str]:
    """For each number and name that the English has: the English with two faults in it."""
    protected = find_protected(chinese, cast)
    quantities = [item.quantity for item in protected if item.quantity]
    for quantity, place in zip(quantities, locate_quantities(quantities, english), strict=True):
        if place.kept and place.span:
            start, end = place.span
            for other in (str(rng.randrange(13, 999)), "some"):
                yield english[:start] + other + english[end:]
            if " million" in quantity.english:  # 万 and 亿 invite this
                changed = quantity.english.replace(" million", " billion")
                yield from [english[:start] + changed + english[end:]] * 2
            if quantity.currency:
                other = "euros" if "dollars" in quantity.currency else "dollars"
                changed = quantity.english.replace(quantity.currency, other)
                yield from [english[:start] + changed + english[end:]] * 2
    for item in protected:
        if item.kind == "name" and not item.is_guess and item.english in english:
            stranger = rng.choice(["Peter", "Nina", "the man"])
            for other in (item.english[:-2] + "ee" + item.english[-1], stranger):
                yield english.replace(item.english, other)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Data)
    alarms, hits = Counter[str](), Counter[str]()
    rng = random.Random(0)
    for data in parser.parse_args().sets:
        cast = cast_of(data)

        def kinds(chinese: str, english: str, cast: Cast = cast) -> Counter[str]:
            return Counter(x for x, _ in graded_losses(chinese, EnglishLine(english), cast))

        for line, english in zip(data.raw, data.english, strict=True):
            untouched = kinds(line.text, english)
            alarms += untouched
            for faulty in faults(line.text, english, cast, rng):
                hits += kinds(line.text, faulty) - untouched
    print(*table("Loss", "In references", "Faults found", "Probability"), sep="\n")
    for kind in PROBABILITIES:
        # Each number or name was made faulty twice.
        true, false = WRONG_SHARE * hits[kind] / 2, (1 - WRONG_SHARE) * alarms[kind]
        cells = alarms[kind], hits[kind], f"{true / (true + false):.2f}"
        print(row(kind, *cells))


if __name__ == "__main__":
    main()
