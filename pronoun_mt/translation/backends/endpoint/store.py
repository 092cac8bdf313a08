"""Finished lines on disk, so that a run that is repeated pays only for the rest."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt.documents.writing import write_lines
from pronoun_mt.translation.backends.cache import cache_folder
from pronoun_mt.translation.backends.endpoint.prompt import user_message
from pronoun_mt.translation.protocol import Request


class Store:
    def __init__(self, fingerprint: str) -> None:
        self._fingerprint = fingerprint
        self._folder = cache_folder("translations")

    def path(self, batch: Request) -> Path:
        """Earlier lines' English isn't part of the name: it depends on what had finished first."""
        question = f"{self._fingerprint}\n{user_message(batch, {})}"
        digest = hashlib.sha256(question.encode(errors="replace")).hexdigest()
        return self._folder / f"{digest}.json"


def read_lines(path: Path, count: int) -> list[str]:
    """A line that isn't finished is empty. So are all of a file that is missing or damaged."""
    try:
        lines = json.loads(path.read_bytes())
    except (OSError, ValueError):
        lines = None
    is_whole = isinstance(lines, list) and len(lines) == count
    return lines if is_whole and all(isinstance(x, str) for x in lines) else [""] * count


def save_lines(path: Path, lines: Sequence[str]) -> None:
    write_lines(path, [json.dumps(lines)])
