"""Folders of shards. Those tests that go through the command start a real local Ray."""

import itertools
import json
import sys

import pytest
from helpers import CHAT, needs, output_of, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt.documents.files import Reading
from pronoun_mt.running.cluster import plan_shards
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.running.job import Job
from pronoun_mt.running.shards import STATE

LINES = CHAT.read_text(encoding="utf-8").split() * 2 + ["", "不知道", "确定吗"]
EAGER = Job(Models(threshold=0.02), Reading())


def cut(folder, lines, cuts, suffix=""):
    folder.mkdir(exist_ok=True)
    for number, (start, end) in enumerate(itertools.pairwise([0, *sorted(cuts), len(lines)]), 8):
        write(folder / f"part-{number}{suffix}", lines[start:end])
    return folder


def joined(folder):
    paths = sorted(folder.glob("part-*"), key=lambda path: int(path.stem[5:]))
    return "".join(path.read_text(encoding="utf-8") for path in paths)


@pytest.fixture(scope="module")
def engine():
    return Engine(EAGER.models)


def finish(folder, engine):
    shards = plan_shards(EAGER, folder / "in", folder / "out")
    (folder / "out" / STATE).mkdir(parents=True)
    for index in range(len(shards.inputs)):
        shards.run(index, engine.stream)


@pytest.mark.parametrize("suffix", ["", ".jsonl"])
@given(st.lists(st.integers(0, len(LINES)), max_size=8))
@settings(max_examples=10)
def test_no_context_is_lost_wherever_the_cuts_fall(tmp_path_factory, engine, suffix, cuts):
    folder = tmp_path_factory.mktemp("cuts")
    rows = (json.dumps({"doc": n // 9, "text": x}, ensure_ascii=False) for n, x in enumerate(LINES))
    lines = list(rows) if suffix else LINES
    cut(folder / "in", lines, cuts, suffix)
    finish(folder, engine)
    whole = write(folder / f"whole{suffix}", lines)
    assert joined(folder / "out") == output_of(folder, "recover", whole, "--threshold", 0.02)


def test_a_shard_is_finished_until_something_that_it_depends_on_changes(tmp_path, engine):
    def finished(job=EAGER):
        shards = plan_shards(job, tmp_path / "in", tmp_path / "out")
        return [index for index in range(4) if shards.is_finished(index)]

    cut(tmp_path / "in", LINES, [6, 12, 18])
    finish(tmp_path, engine)
    assert finished() == [0, 1, 2, 3]
    assert finished(Job(Models(threshold=0.5), Reading())) == []
    write(tmp_path / "in/part-8", ["变了"])
    assert finished() == [2, 3]
    (tmp_path / "out/part-11").unlink()
    assert finished() == [2]


@needs("ray")
def test_a_bad_shard_is_named_and_a_rerun_does_only_what_is_left(tmp_path):
    folder, output = cut(tmp_path / "in", LINES * 3, [10, 20, 30, 40]), tmp_path / "out"
    last = (folder / "part-12").read_bytes()
    write(folder / "part-12", ["好" * 200_000])
    result = run("recover", folder, "-o", output, "--jobs", 2, check=False)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "part-12, line 1: longer than" in result.stderr and "1 of 5 shards" in result.stderr
    assert len(list(output.glob("part-*"))) == 4

    (folder / "part-12").write_bytes(last)
    written = (output / "part-8").stat()
    assert run("recover", folder, "-o", output, "--jobs", 1).stderr == ""
    assert (output / "part-8").stat().st_mtime_ns == written.st_mtime_ns
    assert joined(output) == output_of(tmp_path, "recover", write(tmp_path / "whole", LINES * 3))


KILLER = """
import os, pathlib, sys
text, marker = sys.stdin.buffer.read(), pathlib.Path(__file__).with_name("killed")
if b"15" in text and not marker.exists():
    marker.touch()
    os.kill(os.getppid(), 9)
sys.stdout.buffer.write(text)
"""


@needs("ray")
def test_a_worker_killed_in_mid_run_costs_no_line(tmp_path):
    lines = [f"第{number}行" for number in range(40)]
    folder = cut(tmp_path / "in", lines, [10, 20, 30])
    translator = f"{sys.executable} {write(tmp_path / 'killer.py', [KILLER])}"
    run(
        "translate",
        folder,
        "-o",
        tmp_path / "out",
        "--no-recover",
        "--translator",
        translator,
        "--jobs",
        2,
    )
    assert (tmp_path / "killed").exists()
    assert joined(tmp_path / "out").splitlines() == lines
    assert len(list((tmp_path / "out").iterdir())) == 4 + 1
