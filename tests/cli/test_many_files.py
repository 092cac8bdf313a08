"""Several files in one run, and the line that ends a run."""

import os
import pty
import subprocess

import pytest
import samples
from helpers import BOTH_SCRIPTED, SCRIPTED, command_line, invoke, output_of, refusal, write
from user_files import CASES


def test_a_season_is_one_command(tmp_path, caplog):
    episodes = [write(tmp_path / f"{n}.srt", [samples.SRT]) for n in (1, 2)]
    bad, output = write(tmp_path / "bad.srt", ["只是文字"]), tmp_path / "new/en"
    command = ["translate", bad, *episodes, tmp_path / "absent", *BOTH_SCRIPTED, "-o", output]
    assert "2 of 4 files failed: absent, bad.srt" in refusal(*command)
    assert "bad.srt, line 1: there are no cues" in caplog.text and "absent: No such" in caplog.text
    alone = output_of(tmp_path, "translate", episodes[0], *BOTH_SCRIPTED)
    assert [path.read_text("utf-8") for path in output.glob("*.srt")] == [alone] * 2

    written = (output / "1.srt").stat().st_mtime_ns
    write(bad, [samples.SRT])
    write(tmp_path / "absent", ["好"])
    assert invoke(*command).exit_code == 0
    assert (output / "1.srt").stat().st_mtime_ns == written and (output / "bad.srt").exists()


def test_files_that_are_named_are_no_context_for_each_other(tmp_path):
    inputs = write(tmp_path / "a", ["妈妈来了"]), write(tmp_path / "b", ["不知道"])
    assert invoke("recover", *inputs, *SCRIPTED, "-o", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out/b").read_text("utf-8") == "我不知道\n"


def test_clashes_are_refused_before_any_work(tmp_path):
    for season in "12":
        (tmp_path / season).mkdir()
        write(tmp_path / season / "e1.srt", [samples.SRT])
    first, second = tmp_path / "1/e1.srt", tmp_path / "2/e1.srt"
    assert "would both be written" in refusal("recover", first, second, "-o", tmp_path / "out")
    assert "would replace the input" in refusal("recover", first, "-o", tmp_path / "1")
    assert "is a file" in refusal("recover", first, tmp_path / "x", "-o", second)
    assert invoke("recover", first, second).exit_code == 2
    assert not (tmp_path / "out").exists()


def test_a_slash_makes_a_folder(tmp_path):
    path = write(tmp_path / "a.txt", ["不知道"])
    assert invoke("recover", path, *SCRIPTED, "-o", f"{tmp_path}/new/").exit_code == 0
    assert (tmp_path / "new/a.txt").read_text("utf-8") == "我不知道\n"
    assert invoke("explain", path, *SCRIPTED, "-o", f"{tmp_path}/page/").exit_code == 2
    assert not (tmp_path / "page").exists()


@pytest.mark.parametrize(
    ("names", "summary"),
    [
        (["bilingual.srt"], "1 line translated, 2 left (2 already with English), 0 warnings"),
        (
            ["two-languages.ass", "spaced.srt"],
            "2 files (2 written): 6 lines translated, 2 left (2 in Japanese), 1 warning",
        ),
    ],
)
def test_a_run_on_a_terminal_ends_with_one_line(tmp_path, names, summary):
    inputs = [CASES / name for name in names]
    command = command_line("translate", *inputs, *BOTH_SCRIPTED, "-o", tmp_path / "out")
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", 0) as screen, os.fdopen(terminal, "wb"):
        subprocess.run(command, stderr=terminal, check=True)
        assert screen.read(4096).decode().splitlines()[-1] == summary
