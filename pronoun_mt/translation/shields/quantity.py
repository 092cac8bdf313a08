"""A number, date, time or sum of money in Chinese text, with its English."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

Reading = tuple[Decimal | int, ...]


class Quantity(NamedTuple):
    start: int
    end: int
    english: str
    readings: tuple[Reading, ...]  # a translation must have every value of one of these
    form: str = "number"  # or money, percent, discount, ordinal, year, month, date or time
    currency: str = ""
    # A model says 三个人 better than a shield would, so such small numbers are only verified.
    shielded: bool = True


Reader = Callable[[re.Match[str]], Quantity | None]  # None if the match is no quantity after all
