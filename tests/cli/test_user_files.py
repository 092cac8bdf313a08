"""`recover` and `translate` on users' files, with scripted models."""

import fcntl
import os
import pty
import resource
import signal
import struct
import subprocess
import termios
import time

import pytest
import samples
from helpers import (
    BOTH_SCRIPTED,
    CHAT,
    SCRIPTED,
    command_line,
    invoke,
    output_of,
    refusal,
    run,
    write,
)

from pronoun_mt.text.segment import has_chinese


def test_an_episode_is_translated(tmp_path):
    episode = write(tmp_path / "a.srt", [samples.SRT])
    output = output_of(tmp_path, "translate", episode, *BOTH_SCRIPTED)
    assert "{\\an8}<i>I wondered</i>" in output and "♪ La la ♪" in output
    assert not has_chinese(output) and output.count("-->") == 6


def test_big5_is_read_and_its_script_is_kept(tmp_path):
    lines = ["時間不多了", "大家必須離開這裡", "沒有別的辦法", "覺得怎麼樣", "說得對"]
    (tmp_path / "a").write_bytes("\n".join(lines).encode("big5"))
    output = output_of(tmp_path, "recover", tmp_path / "a", *SCRIPTED)
    assert output.split() == [*lines[:-1], "我們說得對"]


def test_a_pipe_keeps_line_endings_and_stderr_quiet():
    result = run("recover", *SCRIPTED, stdin="[doc]\r\n不知道\r\n\r\nOK".encode("utf-8-sig"))
    assert (result.stdout, result.stderr) == ("[doc]\r\n我不知道\r\n\r\nOK", "")


def test_the_output_may_be_the_input(tmp_path):
    path = write(tmp_path / "result", ["不知道"] * 2)
    assert output_of(tmp_path, "recover", path, *SCRIPTED) == "我不知道\n" * 2


def test_lines_that_end_in_cr_alone_are_not_taken_for_one(tmp_path):
    (tmp_path / "a").write_bytes("不知道\r走吧\r".encode())
    assert "end in CR alone" in refusal("recover", tmp_path / "a", "-o", tmp_path / "out")


def test_the_encoding_can_be_given(tmp_path):
    (tmp_path / "a").write_bytes("不知道".encode("utf-16-be"))
    assert (
        output_of(tmp_path, "recover", tmp_path / "a", *SCRIPTED, "--encoding", "UTF-16BE")
        == "我不知道"
    )
    message = refusal("recover", CHAT, "--encoding", "big5", "-o", tmp_path / "out")
    assert "line 1: not valid big5" in message
    for name in ("klingon", "hex"):
        assert invoke("recover", CHAT, "--encoding", name).exit_code == 2


def test_reviewed_pronouns_are_used_exactly(tmp_path, caplog):
    path = write(tmp_path / "a", ["小明：<她>不知道", "小红：<我们>不知道"])
    first, second = output_of(
        tmp_path, "translate", path, "--reviewed", "--translator", "scripted"
    ).splitlines()
    assert first.startswith("小明：She ") and second.startswith("小红：We ")
    assert not caplog.text
    both = output_of(tmp_path, "translate", path, *BOTH_SCRIPTED)
    assert both.splitlines() == [first, second]


def test_a_long_paragraph_works(tmp_path):
    paragraph = "今天天气很好，想出去走走。" * 400
    assert output_of(tmp_path, "recover", write(tmp_path / "a", [paragraph])).count("走走。") == 400


@pytest.fixture
def long_file(tmp_path):
    return write(tmp_path / "long", CHAT.read_text(encoding="utf-8").split() * 300)


@pytest.mark.parametrize(
    ("number", "jobs"), [(signal.SIGINT, "1"), (signal.SIGINT, "2"), (signal.SIGTERM, "1")]
)
def test_an_interruption_leaves_the_file_whole(tmp_path, number, jobs):
    path = write(tmp_path / "a", ["不知道"] * 1_000_000)
    before = path.read_bytes()
    command = command_line("recover", path, "-o", path, *SCRIPTED, "--jobs", jobs)
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*")):
            time.sleep(0.05)
        os.killpg(process.pid, number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_full_disk_leaves_the_file_whole(tmp_path, long_file):
    before = long_file.read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    result = run("recover", long_file, "-o", long_file, *SCRIPTED, check=False, preexec_fn=limit)
    assert (result.returncode, result.stderr) == (1, "Error: File too large\n")
    assert list(tmp_path.iterdir()) == [long_file] and long_file.read_bytes() == before
    assert "No space left" in refusal("recover", CHAT, *SCRIPTED, "-o", "/dev/full")


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(long_file):
    slow = "sh -c 'sleep 1.2; cat'"
    arguments = ["translate", long_file, "--no-recover", "--translator", slow]
    assert run(*arguments).stderr == ""
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", 0) as screen, os.fdopen(terminal, "wb"):
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        subprocess.run(
            command_line(*arguments), stdout=subprocess.DEVNULL, stderr=terminal, check=True
        )
        os.set_blocking(reader, False)
        assert b" lines" in screen.read(4096)
