"""Folders of shards."""

import itertools
import json
import sys
from dataclasses import replace

import pytest
import scripted
from helpers import SCRIPTED, invoke, output_of, refusal, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.running.job import Job
from pronoun_mt.running.shards import STATE, plan_shards

LINES = ["妈妈来了", "不知道", "好", "确定吗", "爸爸呢", "不知道"] * 3 + ["", "不知道", "确定吗"]
JOB = Job(Models(scripted.Recoverer()), output_format="jsonl")


def cut(folder, lines, cuts, suffix=""):
    folder.mkdir(exist_ok=True)
    for number, (start, end) in enumerate(itertools.pairwise([0, *sorted(cuts), len(lines)]), 8):
        write(folder / f"part-{number}{suffix}", lines[start:end])
    return folder


def joined(folder):
    paths = sorted(folder.glob("part-*"), key=lambda path: int(path.stem[5:]))
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def finish(folder, job=JOB):
    shards = plan_shards(job, [folder / "in"], folder / "out")
    (folder / "out" / STATE).mkdir(parents=True)
    for index in range(len(shards.inputs)):
        shards.run(index, Engine(job.models).run_all)


@pytest.mark.parametrize("suffix", ["", ".jsonl"])
@given(st.lists(st.integers(0, len(LINES)), max_size=8))
@settings(max_examples=30)
def test_no_context_is_lost_wherever_the_cuts_fall(tmp_path_factory, suffix, cuts):
    folder = tmp_path_factory.mktemp("cuts")
    rows = (json.dumps({"doc": n // 9, "text": x}, ensure_ascii=False) for n, x in enumerate(LINES))
    lines = list(rows) if suffix else LINES
    cut(folder / "in", lines, cuts, suffix)
    finish(folder)
    whole = write(folder / f"whole{suffix}", lines)
    expected = output_of(folder, "recover", whole, *SCRIPTED, "--output-format", "jsonl")
    assert joined(folder / "out") == expected


def test_a_neighbour_is_context_and_is_not_translated_again(tmp_path):
    translator = scripted.Translator()
    cut(tmp_path / "in", list("一二三四五六"), [3])
    finish(tmp_path, Job(Models(translator=translator)))
    parts = [(x.before, x.segments, x.after) for x in translator.requests]
    assert [["".join(line.text for line in part) for part in request] for request in parts] == [
        ["", "一二三", "四"],
        ["二三", "四五六", ""],
    ]


def test_a_shard_is_finished_until_something_that_it_depends_on_changes(tmp_path):
    def finished(**changes):
        job = replace(JOB, models=replace(JOB.models, **changes))
        shards = plan_shards(job, [tmp_path / "in"], tmp_path / "out")
        return [index for index in range(4) if shards.is_finished(index)]

    cut(tmp_path / "in", LINES * 20, [100, 200, 300])
    finish(tmp_path)
    assert finished() == finished(device="cpu") == [0, 1, 2, 3]
    assert finished(threshold=0.5) == finished(recoverer=scripted.Recoverer("2")) == []
    write(tmp_path / "in/part-8", ["变了"])
    assert finished() == [2, 3]
    (tmp_path / "out/part-11.jsonl").unlink()
    assert finished() == [2]


def test_a_bad_shard_is_named_and_a_rerun_does_only_what_is_left(tmp_path):
    folder, output = cut(tmp_path / "in", LINES * 3, [10, 20, 30, 40]), tmp_path / "out"
    last = (folder / "part-12").read_bytes()
    write(folder / "part-12", ["好" * 200_000])
    result = run("recover", folder, "-o", output, *SCRIPTED, "--jobs", 2, check=False)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "part-12, line 1: longer than" in result.stderr and "1 of 5 shards" in result.stderr
    assert len(list(output.glob("part-*"))) == 4

    (folder / "part-12").write_bytes(last)
    written = (output / "part-8").stat()
    assert run("recover", folder, "-o", output, *SCRIPTED).stderr == ""
    assert (output / "part-8").stat().st_mtime_ns == written.st_mtime_ns
    whole = write(tmp_path / "whole", LINES * 3)
    assert joined(output) == output_of(tmp_path, "recover", whole, *SCRIPTED)


KILLER = """
import os, pathlib, sys
text, marker = sys.stdin.buffer.read(), pathlib.Path(__file__).with_name("killed")
if b"15" in text and (not marker.exists() or "always" in sys.argv):
    marker.touch()
    os.kill(os.getppid(), 9)
sys.stdout.buffer.write(text)
"""


@pytest.mark.parametrize("how_often", ["once", "always"])
def test_a_worker_that_is_killed_is_replaced(tmp_path, how_often):
    lines = [f"第{number}行" for number in range(40)]
    folder, output = cut(tmp_path / "in", lines, [10, 20, 30]), tmp_path / "out"
    translator = f"{sys.executable} {write(tmp_path / 'killer.py', [KILLER])} {how_often}"
    options = ["--no-recover", "--translator", translator, "--jobs", 2]
    result = run("translate", folder, "-o", output, *options, check=how_often == "once")
    assert (tmp_path / "killed").exists() and not list(output.glob("*.tmp"))
    if how_often == "always":
        assert "part-9: a worker died 3 times" in result.stderr and result.returncode == 1
        del lines[10:20]
    assert joined(output).splitlines() == lines


def test_a_folder_needs_no_ray(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    command = ["recover", cut(tmp_path / "in", ["不知道"], []), *SCRIPTED, "-o"]
    for name, options in (("a", []), ("b", ["--ray-address", "local"])):
        assert invoke(*command, tmp_path / name, *options).exit_code == 0
        assert joined(tmp_path / name) == "我不知道\n"
    assert "'.[ray]'" in refusal(*command, tmp_path / "c", "--ray-address", "127.0.0.1:1")


def test_a_folder_with_nothing_to_read(tmp_path):
    (tmp_path / "in/season-1").mkdir(parents=True)
    write(tmp_path / "in/.hidden", ["不知道"])
    assert "holds no files" in refusal("recover", tmp_path / "in", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_rows_with_mixed_keys_are_not_passed_over(tmp_path):
    rows = ['{"text": "不知道"}', '{"from": "小明", "image": "a.png"}', '{"content": "不知道"}']
    command = ["recover", cut(tmp_path / "in", rows, [], ".jsonl"), "-o", tmp_path / "out"]
    result = run(*command, *SCRIPTED, check=False)
    assert result.returncode == 1
    assert 'part-8.jsonl, line 3: the rows have mixed keys: this one has Chinese in "content"' in (
        result.stderr
    )
    run(*command, *SCRIPTED, "--text-column", "text")
    assert joined(tmp_path / "out").splitlines() == ['{"text": "我不知道"}', *rows[1:]]
