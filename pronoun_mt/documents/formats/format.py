"""What a file format tells the registry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, NamedTuple, Protocol

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.reading import Line

# Takes each block in turn, with the text that stands for it in the output.
Write = Callable[[Block, str], object]


class Head(NamedTuple):
    """What is known of a file before it is read."""

    lines: Sequence[str]  # its first lines
    columns: Columns = Columns()  # those that the user named
    language: Language = "chinese"  # whose lines count as spoken
    ending: str = "\n"  # of its first line, and so of any line that is added

    @property
    def filled(self) -> list[str]:
        """The lines that hold anything."""
        return [line for line in self.lines if line.strip()]

    @property
    def opening(self) -> list[str]:
        """The first three of those, stripped. There is always at least one."""
        return [line.strip() for line in self.filled[:3]] or [""]


class Archive(Protocol):
    """A file that holds other files, and so isn't read or written as lines."""

    def blocks(self, language: Language) -> Iterator[Block]: ...

    def writing(self, stream: IO[bytes]) -> AbstractContextManager[Write]: ...


class Format(NamedTuple):
    name: str  # for `--input-format`
    read: Callable[[Iterable[Line], Head], Iterator[Block]]
    holds: str  # this and the next are its row in the docs' table
    ends_at: str  # what ends a conversation
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Head], bool] = lambda head: False  # asked if no suffix settles it
    resembles: Callable[[Head], bool] = lambda head: False  # if so, another guess is in doubt
    stands_alone: bool = False  # in a folder, its neighbours are no context for it
    remedy: str = "--input-format text"  # for when most of the Chinese isn't taken for speech
    opens_in_excel: bool = False  # which reads UTF-8 only after a BOM
    unpack: Callable[[IO[bytes], str], Archive] | None = None  # given a zip file and its name
