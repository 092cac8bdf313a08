"""Starting a program so that neither it nor its children outlive the run."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

# Its input closes when we end, even by SIGKILL. Unless it was told to stop first, it then kills.
_GUARD = """import contextlib, os, sys
with contextlib.suppress(ProcessLookupError):
    sys.stdin.read() or os.killpg(int(sys.argv[1]), 9)"""


@contextmanager
def guarded(
    command: Sequence[str], stdin: IO[bytes], stdout: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    """If the block fails, or this process dies in it, the program's whole group is killed."""
    with subprocess.Popen(command, stdin=stdin, stdout=stdout, start_new_session=True) as process:
        try:
            if os.name != "posix":  # which alone has process groups
                yield process
                return
            watch = [sys.executable, "-I", "-S", "-c", _GUARD, str(process.pid)]
            with subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True) as guard:
                yield process
                guard.communicate(b"stop")
        finally:
            if os.name == "nt" and process.poll() is None:
                tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
                subprocess.run(tree, capture_output=True)
            process.kill()
