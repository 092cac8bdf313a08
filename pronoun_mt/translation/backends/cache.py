"""Where converted models and an endpoint's finished lines are kept."""

import os
from pathlib import Path

from pronoun_mt.errors import SetupError

CACHE_VARIABLE = "PRONOUN_MT_CACHE"


def cache_folder(name: str) -> Path:
    """Only its owner can read it, since it may hold translations of private text."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pronoun-mt")
    folder = Path(os.environ.get(CACHE_VARIABLE) or usual, name)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise SetupError(
            f"can't write in {folder}: {error.strerror}. Set {CACHE_VARIABLE} to another folder"
        ) from None
    return folder
