"""Outputs that appear whole or not at all."""

import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pronoun_mt.errors import InputError


def temporary_sibling(path: Path) -> Path:
    """A free name on the same file system as `path`, so that a rename is atomic."""
    if not path.parent.is_dir():
        raise InputError(f"can't write {path}: there is no folder {path.parent}")
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream to standard output, or one that replaces `path` once the block succeeds."""
    if path is None or str(path) == "-":
        with open(sys.stdout.fileno(), "w", 1, "utf-8", newline="", closefd=False) as stream:
            yield stream
    elif path.exists() and not path.is_file():  # a device or a pipe can't be replaced
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        target = path.resolve()
        temporary = temporary_sibling(target)
        try:
            with temporary.open("w", encoding="utf-8", newline="") as stream:
                if target.exists():
                    shutil.copymode(target, temporary)
                yield stream
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_lines(path: Path | None, lines: Iterable[str]) -> None:
    with open_output(path) as stream:
        stream.writelines(line + "\n" for line in lines)
