"""A program that reads Chinese lines and writes as many English ones. It runs with no shell."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pronoun_mt.bundles.folders import sha256
from pronoun_mt.documents.reading import split_lines
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends.processes import guarded
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence

_CHECKPOINT_SUFFIXES = (".pt", ".pth", ".ckpt")
# Quoted text, a path's backslashes, or a backslash that escapes something.
_BACKSLASH = re.compile(
    r"""'[^']*'|"(?:\\.|[^"\\])*"|(?P<path>(?<!\S)\\\\(?=\w)|\\(?=[\w.]|$))|\\."""
)
_POLL = 0.2
_MAX_GROWTH, _ALLOWANCE = 50, 1 << 20


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    name = str(option)
    if os.path.exists(name):
        can_run = os.path.isfile(name) and os.access(name, os.X_OK)
        is_program = can_run and not name.lower().endswith(_CHECKPOINT_SUFFIXES)
        return Command([str(Path(name).absolute())], settings.timeout) if is_program else None
    try:
        words = split_command(name, windows=os.name == "nt")
    except ValueError as error:
        raise InputError(f"can't read the command {name}: {error}") from None
    return Command(words, settings.timeout) if words and shutil.which(words[0]) else None


def split_command(command: str, windows: bool) -> list[str]:
    """As a POSIX shell would, except that the backslashes of a Windows path are kept."""
    if not windows:
        return shlex.split(_BACKSLASH.sub(lambda x: 2 * x[0] if x["path"] else x[0], command))
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


@dataclass(frozen=True)
class Command(TranslatorSpec):
    """A command has nothing to load, so it is its own spec."""

    command: list[str]
    timeout: float
    piece_length = None
    chunk_lines = 20_000  # it starts again for each chunk, and may take long to load its model

    def load(self, device: str) -> TranslationBackend:
        return BySentence(self)

    def fingerprint(self) -> str:
        """The program, and any script or model that its arguments name."""
        names = [shutil.which(self.command[0]) or "", *self.command[1:]]
        return repr((self.command, [sha256(Path(x)) for x in names if os.path.isfile(x)]))

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        # Many programs also end a line at CR or U+2028, and would then give one too many.
        text = "".join(" ".join(line.recovered.splitlines()) + "\n" for line in sentences).encode()
        # With files for pipes, it can't matter how the program buffers.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as received:
            given.write(text)
            given.seek(0)
            with guarded(self.command, given, received) as process:
                self._wait(process, received, _MAX_GROWTH * len(text) + _ALLOWANCE)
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
