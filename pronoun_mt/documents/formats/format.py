"""What a file format tells the registry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.reading import Line


class Head(NamedTuple):
    """What is known of a file before it is read."""

    lines: Sequence[str]  # its first lines
    columns: Columns  # those that the user named

    @property
    def opening(self) -> list[str]:
        """The first three lines that hold anything, stripped. There is always at least one."""
        return [line.strip() for line in self.lines if line.strip()][:3] or [""]


class Format(NamedTuple):
    name: str  # for `--input-format`
    read: Callable[[Iterable[Line], Head], Iterator[Block]]
    holds: str  # this and the next are its row in the docs' table
    ends_at: str  # what ends a conversation
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Head], bool] = lambda head: False  # asked if no suffix settles it
    stands_alone: bool = False  # in a folder, its neighbours are no context for it
