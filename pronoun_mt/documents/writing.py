"""Outputs that appear whole or not at all."""

import errno
import gzip
import io
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from pronoun_mt.documents.reading import display_name
from pronoun_mt.errors import InputError

_DESCRIPTOR = re.compile(r"/(?:dev|proc/\d+(?:/task/\d+)?)/fd/(\d+)")
_MAX_LINKS = 40
_NAME_KEPT = 50  # characters, so that a long name still leaves room for the temporary one


def temporary_sibling(path: Path) -> Path:
    """A free name on the same file system as `path`, so that a rename is atomic."""
    if not path.parent.is_dir():
        raise InputError(f"can't write {path}: there is no folder {path.parent}")
    return path.with_name(f".{path.name[:_NAME_KEPT]}.{secrets.token_hex(4)}.tmp")


def descriptor_of(path: Path | None) -> int | None:
    """The open stream that an output such as `-` or /dev/stdout stands for, if it does."""
    if path is None or str(path) == "-":
        return sys.stdout.fileno()
    for _ in range(_MAX_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if named := _DESCRIPTOR.fullmatch(str(path)):
            return int(named[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def open_binary_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a stream that replaces `path` once the block succeeds."""
    with ExitStack() as stack:
        stream: Any
        # To open such a name afresh would empty the log that the shell is appending to.
        if (descriptor := descriptor_of(path)) is not None or path is None:
            stream = stack.enter_context(open(descriptor or 0, "wb", closefd=False))
        elif path.exists() and not path.is_file():  # a device or a pipe can't be replaced
            stream = stack.enter_context(path.open("wb"))
        else:
            stream = stack.enter_context(_replacing(path))
        if path and path.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0))
        yield stream


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """As `open_binary_output`, in UTF-8. Standard output gets each line at once."""
    is_live = descriptor_of(path) is not None
    with (
        open_binary_output(path) as raw,
        io.TextIOWrapper(raw, "utf-8", newline="", line_buffering=is_live) as stream,
    ):
        yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))
    if target.exists() and _is_read_only(target):
        raise InputError(f"can't write {display_name(path)}: it is read-only")
    temporary = temporary_sibling(target)
    try:
        with temporary.open("wb") as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
        temporary.replace(target)
    except OSError as error:
        if error.filename != str(temporary):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def _is_read_only(path: Path) -> bool:
    """The system would let root, or a rename, replace it all the same."""
    anyone = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return not os.access(path, os.W_OK) or not path.stat().st_mode & anyone


def write_lines(path: Path | None, lines: Iterable[str]) -> None:
    with open_output(path) as stream:
        stream.writelines(line + "\n" for line in lines)
