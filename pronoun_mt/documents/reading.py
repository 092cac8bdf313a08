"""Lines from a file or from standard input."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeVar

from pronoun_mt.documents.encodings import detect_encoding, encoding_name
from pronoun_mt.errors import InputError

STDIN = Path("-")
MAX_LINE_LENGTH = 100_000
CHINESE = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
WESTERN = (*CHINESE, "ascii", "cp1252")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SNIFFED_BYTES = 1 << 17


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


T = TypeVar("T", bound=str | _HasText)
U = TypeVar("U", bound=str | _HasText)


class Line(NamedTuple):
    text: str
    ending: str


class LineError(Exception):
    """From a reader that doesn't know its file's name."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")


def split_lines(text: str) -> Iterator[Line]:
    return map(_line, io.StringIO(text, newline="\n"))


def _line(line: str) -> Line:
    ending = "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else ""
    return Line(line.removesuffix(ending), ending)


def display_name(path: Path) -> str:
    return "standard input" if path == STDIN else printable(str(path)).replace("\n", "\\n")


def printable(text: str) -> str:
    """A name may hold bytes that aren't UTF-8, and any text may hold a terminal's escapes."""

    def spelt(match: re.Match[str]) -> str:
        code = ord(match[0])
        is_byte = code < 0x100 or 0xDC80 <= code <= 0xDCFF
        return f"\\x{code & 0xFF:02x}" if is_byte else f"\\u{code:04x}"

    return _UNPRINTABLE.sub(spelt, text)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add the file's name to a `LineError`."""
    try:
        yield
    except LineError as error:
        raise InputError(f"{display_name(path)}, {error}") from None


def read_lines(
    path: Path, encodings: Sequence[str] = CHINESE, encoding: str | None = None
) -> Iterator[Line]:
    """Stream the lines of a file, which may be gzipped. Only LF or CRLF ends one."""
    name = display_name(path)
    with open_bytes(path) as raw:
        yield from decode_lines(raw, name, encoding or encoding_of(raw.peek(), name, encodings))


def encoding_of(head: bytes, name: str, encodings: Sequence[str] = CHINESE) -> str:
    if encoding := detect_encoding(head, encodings):
        return encoding
    raise InputError(f"{name}: not a text file")


def decode_lines(raw: IO[bytes], name: str, encoding: str) -> Iterator[Line]:
    number = 1
    # Bad bytes become surrogates, so that the error can name their line.
    stream = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="\n")
    try:
        while line := stream.readline(MAX_LINE_LENGTH + 2):
            line.encode()
            text, ending = _line(line.removeprefix("\ufeff") if number == 1 else line)
            if number == 1 and not ending and "\r" in text.rstrip("\r"):
                raise InputError(f"{name}: its lines end in CR alone; save it with LF or CRLF")
            if len(text) > MAX_LINE_LENGTH:
                raise InputError(
                    f"{name}, line {number}: longer than {MAX_LINE_LENGTH:,} characters"
                )
            yield Line(text, ending)
            number += 1
    except UnicodeError:
        raise InputError(
            f"{name}, line {number}: not valid {encoding_name(encoding)}; "
            "save the file as UTF-8, or give --encoding"
        ) from None


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A buffered stream, unpacked if it is gzipped."""
    piped = path == STDIN
    file = io.FileIO(sys.stdin.fileno() if piped else path, closefd=not piped)
    with io.BufferedReader(file, _SNIFFED_BYTES) as raw:
        zipped = raw.peek().startswith(b"\x1f\x8b")
        try:
            yield io.BufferedReader(gzip.GzipFile(fileobj=raw), _SNIFFED_BYTES) if zipped else raw
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{display_name(path)}: damaged gzip file: {error}") from None


def read_texts(path: Path, encodings: Sequence[str] = CHINESE) -> Iterator[str]:
    return (line.text for line in read_lines(path, encodings))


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
    surplus: list[str | _HasText] = [*one[len(other) :], *other[len(one) :]]
    if any((line if isinstance(line, str) else line.text).strip() for line in surplus):
        raise length_error(first, len(one), second, len(other))
    return list(zip(one, other, strict=False))


def length_error(first: Path, first_count: int, second: Path, second_count: int) -> InputError:
    shorter = first if first_count < second_count else second
    return InputError(
        f"{display_name(shorter)}, line {min(first_count, second_count) + 1}: "
        f"the files differ in length: {display_name(first)} has {first_count} lines "
        f"and {display_name(second)} has {second_count}"
    )
