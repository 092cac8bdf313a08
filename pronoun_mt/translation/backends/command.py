"""A program that reads Chinese lines and writes as many English ones. It runs with no shell."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from pronoun_mt.documents.reading import split_lines
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment

TIMEOUT = 120.0
_POLL = 0.2
_MAX_GROWTH, _ALLOWANCE = 50, 1 << 20


@dataclass
class CommandBackend:
    command: list[str]
    timeout: float = TIMEOUT
    piece_length = None

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        # Many programs also end a line at CR or U+2028, and would then give one too many.
        text = "".join(" ".join(line.recovered.splitlines()) + "\n" for line in sentences).encode()
        # With files for pipes, it can't matter how the program buffers.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as received:
            given.write(text)
            given.seek(0)
            with subprocess.Popen(self.command, stdin=given, stdout=received) as process:
                try:
                    self._wait(process, received, _MAX_GROWTH * len(text) + _ALLOWANCE)
                finally:
                    process.kill()
            if process.returncode:
                raise self._failure(f"failed with status {process.returncode}")
            received.seek(0)
            try:
                lines = [line.text for line in split_lines(received.read().decode("utf-8-sig"))]
            except UnicodeDecodeError:
                raise self._failure("wrote something other than UTF-8") from None
        if len(lines) != len(sentences):
            raise self._failure(f"was given {len(sentences)} line(s) and returned {len(lines)}")
        return lines

    def _wait(self, process: subprocess.Popen[bytes], output: IO[bytes], limit: int) -> None:
        written, deadline = 0, time.monotonic() + self.timeout
        while True:
            try:
                process.wait(_POLL)
                return
            except subprocess.TimeoutExpired:
                size = os.fstat(output.fileno()).st_size
            if size > limit:
                raise self._failure("keeps writing, far more than it was given")
            if size > written:
                written, deadline = size, time.monotonic() + self.timeout
            elif time.monotonic() > deadline:
                raise self._failure(
                    f"stalled: it wrote nothing for {self.timeout:g} s. "
                    "If it is only slow, raise --translator-timeout"
                )

    def _failure(self, cause: str) -> InputError:
        return InputError(f"the translator `{shlex.join(self.command)}` {cause}")
