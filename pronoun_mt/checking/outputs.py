"""Finding out, before long work starts, that its result couldn't be written."""

import os
from pathlib import Path

from pronoun_mt.documents.writing import descriptor_of, temporary_sibling
from pronoun_mt.errors import InputError


def require_writable(path: Path | None) -> None:
    if path is None or descriptor_of(path) is not None:
        return
    if path.is_dir():
        raise InputError(f"can't write {path}: it is a folder")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise InputError(f"can't write {path}: it is read-only")
    if path.exists() and not path.is_file():
        return
    trial = temporary_sibling(Path(os.path.realpath(path)))
    try:
        trial.touch()
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None
    trial.unlink()


def is_same_file(one: Path | None, other: Path | None) -> bool:
    return bool(one and other and one.exists() and other.exists() and one.samefile(other))
