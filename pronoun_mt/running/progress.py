"""A progress bar that shows only on a terminal, and only for long work."""

from typing import Any

from tqdm import tqdm

_DELAY = 1.0


def progress(unit: str, total: int | None = None, hidden: bool = False) -> Any:
    return tqdm(total=total, unit=f" {unit}", delay=_DELAY, leave=False, disable=hidden or None)
