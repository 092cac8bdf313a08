"""Lines from a file or from standard input."""

import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import chardet

from pronoun_mt.documents.segment import Segment
from pronoun_mt.errors import InputError

STDIN = Path("-")
MAX_LINE_LENGTH = 100_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"]
_SNIFFED_BYTES = 1 << 17

T = TypeVar("T", str, Segment)
U = TypeVar("U", str, Segment)


class Line(NamedTuple):
    text: str
    ending: str


def display_name(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def read_lines(path: Path) -> Iterator[Line]:
    """Stream the lines of a file. Only LF or CRLF ends one."""
    name, piped = display_name(path), path == STDIN
    with open(
        sys.stdin.fileno() if piped else path, "rb", _SNIFFED_BYTES, closefd=not piped
    ) as raw:
        assert isinstance(raw, io.BufferedReader)
        head = raw.peek()
        encoding = chardet.detect(
            head, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
        )["encoding"]
        if encoding is None:
            raise InputError(f"{name}: not a text file in UTF-8, UTF-16, GB18030 or Big5")
        # Bad bytes become surrogates, so that the error can name their line.
        stream = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="\n")
        number = 0
        try:
            while True:
                number += 1
                line = stream.readline(MAX_LINE_LENGTH + 2)
                if not line:
                    return
                line.encode()
                ending = "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else ""
                text = line.removesuffix(ending)
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{name}, line {number}: longer than {MAX_LINE_LENGTH:,} characters"
                    )
                yield Line(text, ending)
        except UnicodeError:
            raise InputError(
                f"{name}, line {number}: not valid {encoding}; save the file as UTF-8"
            ) from None


def read_texts(path: Path) -> Iterator[str]:
    return (line.text for line in read_lines(path))


def read_in_step(
    first: Path,
    first_lines: Iterable[T],
    second: Path,
    second_lines: Iterable[U],
) -> list[tuple[T, U]]:
    """Pair the lines of two files. Blank lines left over at the end of either don't count."""
    if first == second == STDIN:
        raise InputError("only one file can come from standard input")
    one, other = list(first_lines), list(second_lines)
    surplus = [*one[len(other) :], *other[len(one) :]]
    if any((line if isinstance(line, str) else line.text).strip() for line in surplus):
        raise InputError(
            f"the files differ in length: {display_name(first)} has {len(one)} lines "
            f"and {display_name(second)} has {len(other)}"
        )
    return list(zip(one, other, strict=False))
