"""The tokens that a run used. Every worker adds to one file, which the command then sums."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

logger = logging.getLogger(__name__)


def record(ledger: Path | None, sent: int, received: int) -> None:
    if ledger is None:
        logger.debug("the endpoint counted %d tokens in and %d out", sent, received)
        return
    # A worker on another machine has no such folder.
    with suppress(OSError), ledger.open("a", encoding="ascii") as stream:
        stream.write(f"{sent} {received}\n")


@contextmanager
def reported_usage() -> Iterator[Path]:
    """Yield a ledger, and report its sums however the block ends: a failed run costs too."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        ledger = Path(folder, "usage")
        try:
            yield ledger
        finally:
            if ledger.exists():
                rows = [line.split() for line in ledger.read_text("ascii").splitlines()]
                sent, received = (sum(int(row[column]) for row in rows) for column in (0, 1))
                logger.info(
                    "%s", f"tokens used: {sent:,} in, {received:,} out, in {len(rows):,} request(s)"
                )
