"""The real fairseq tools, forked from a process that has imported them once. That takes seconds."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import scripted
from helpers import invoke

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["fairseq", "torch._dynamo"])


def fairseq(tool, *arguments, stdin="", cwd=None, check=True):
    """Like `fairseq-TOOL ARGUMENTS`, with its standard error joined to its output."""
    with tempfile.TemporaryDirectory() as scratch:
        given, log = Path(scratch, "input"), Path(scratch, "output")
        given.write_text(stdin, "utf-8")
        command = [f"fairseq_cli.{tool}", *map(str, arguments)]
        process = _SERVER.Process(target=_main, args=(command, cwd or Path.cwd(), given, log))
        process.start()
        process.join(300)
        process.kill()
        result = subprocess.CompletedProcess(command, process.exitcode, log.read_text("utf-8"))
    assert not check or result.returncode == 0, result.stdout[-3000:]
    return result


def _main(command, cwd, given, log):
    scripted.register()
    os.chdir(cwd)
    with log.open("w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    sys.argv, sys.stdin = command, given.open(encoding="utf-8")
    runpy.run_module(command[0], run_name="__main__")


def train(*arguments, check=True):
    """`pronoun-mt train ARGUMENTS` in this process. Returns its messages, and fairseq's log."""
    logs = []

    def run(command, **options):
        assert command[:3] == [sys.executable, "-m", "fairseq_cli.train"]
        result = fairseq("train", *command[3:], check=False)
        logs.append(result.stdout)
        return result

    with mock.patch("pronoun_mt.training.fairseq_train.subprocess", run=run):
        result = invoke("train", *arguments)
    log = "".join(logs) + result.output
    assert result.exit_code == (0 if check else 1), log[-3000:]
    return log
