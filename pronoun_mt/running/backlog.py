"""The blocks that wait for the models' results, in constant memory."""

import pickle
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO

from pronoun_mt.documents.blocks import Block

_IN_MEMORY = 2048


class Backlog:
    """Like `itertools.tee`, for a reader that runs ahead of a writer.

    A chunk is full only once it has enough speech, and any number of silent rows may come before
    that. Past a point those wait on disk.
    """

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = iter(blocks)
        self._ahead: deque[Block] = deque()
        self._behind: deque[Block | int] = deque()  # a number counts blocks that are on disk
        self._disk: IO[bytes] | None = None
        self._read_at = self._write_at = 0

    def ahead(self) -> Iterator[Block]:
        """The blocks that give the models something."""
        while self._ahead or self._read():
            if self._ahead:
                yield self._ahead.popleft()

    def behind(self) -> Iterator[Block]:
        """Every block."""
        try:
            while self._behind or self._read():
                item = self._behind.popleft()
                yield from (self._load() for _ in range(item)) if isinstance(item, int) else [item]
        finally:
            if self._disk:
                self._disk.close()

    def _read(self) -> bool:
        block = next(self._blocks, None)
        if block is None:
            return False
        is_silent = not block.spoken and not block.opens_document
        if not is_silent:
            self._ahead.append(block)
        if is_silent and len(self._behind) >= _IN_MEMORY:
            self._store(block)
        else:
            self._behind.append(block)
        return True

    def _store(self, block: Block) -> None:
        self._disk = self._disk or tempfile.TemporaryFile()  # noqa: SIM115
        if self._read_at == self._write_at:
            self._read_at = self._write_at = 0
        self._disk.seek(self._write_at)
        pickle.dump(block, self._disk)
        self._write_at = self._disk.tell()
        if isinstance(count := self._behind[-1], int):
            self._behind[-1] = count + 1
        else:
            self._behind.append(1)

    def _load(self) -> Block:
        assert self._disk is not None
        self._disk.seek(self._read_at)
        block: Block = pickle.load(self._disk)
        self._read_at = self._disk.tell()
        return block
