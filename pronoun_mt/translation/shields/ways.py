"""The ways to put a line before a sentence-level model. The next is tried after a loss."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pronoun_mt.translation.shields.protected import Protected
from pronoun_mt.translation.shields.verbatim import PLACEHOLDERS

_LONG_NUMBER = 6  # digits
# No word of either language, so a model trained by others has nothing to do but copy them.
_CODES = ("QXA", "QXB", "QXC", "QXD", "QXE", "QXF")


class Way(NamedTuple):
    hides: Callable[[Protected], bool]
    # What the model sees in place of each hidden part. With none, it sees the part's English.
    stand_ins: Sequence[str] = ()
    hints: bool = False  # a stand-in says whether it is a date, a time, money and so on
    by_clause: bool = False  # each clause and each quotation goes alone


def _everything(item: Protected) -> bool:
    return True


def _from_cast(item: Protected) -> bool:
    return item.kind in ("name", "term") and not item.is_guess


def _all_but_small_counts(item: Protected) -> bool:
    return item.quantity is None or item.quantity.shielded


def _all_but_short_numbers(item: Protected) -> bool:
    return item.kind != "number" or (item.english.isdigit() and len(item.english) >= _LONG_NUMBER)


# A large model does best with the line as it was written.
FOR_OTHERS = (Way(_from_cast), Way(_everything), Way(_everything, _CODES, by_clause=True))
FOR_BUNDLES = (
    Way(_all_but_small_counts, PLACEHOLDERS, hints=True),
    Way(_everything, PLACEHOLDERS, hints=True),
    Way(_everything, PLACEHOLDERS, hints=True, by_clause=True),
    Way(_everything, PLACEHOLDERS, by_clause=True),
)
# These were trained with stand-ins only for foreign words and long numbers.
FOR_EARLY_BUNDLES = (
    Way(_all_but_short_numbers, PLACEHOLDERS),
    Way(_everything, PLACEHOLDERS),
    Way(_everything, PLACEHOLDERS, by_clause=True),
)
