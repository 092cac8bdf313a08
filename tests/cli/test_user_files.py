"""`recover` and `translate` on users' files, with the built-in models."""

import fcntl
import json
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import termios
import time

import pytest
import samples
from helpers import CHAT, invoke, output_of, refusal, run, write

from pronoun_mt import InputError, Segment
from pronoun_mt.cast.cast import read_cast
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.gender import with_gender

COMMAND = [sys.executable, "-m", "pronoun_mt"]
SIMPLIFIED = ["时间不多了", "必须离开这里", "没有别的办法", "觉得怎么样", "说得对"]
TRADITIONAL = ["時間不多了", "必須離開這裡", "沒有別的辦法", "覺得怎麼樣", "說得對"]


def pronouns(folder, path, *options):
    output = output_of(folder, "recover", path, "--output-format", "jsonl", *options)
    return [json.loads(line)["pronouns"] for line in output.splitlines()]


def test_an_episode_is_translated(tmp_path):
    output = output_of(tmp_path, "translate", write(tmp_path / "a.srt", [samples.SRT]))
    assert "{\\an8}<i>I don't know.</i>" in output and "♪ La la ♪" in output
    assert not has_chinese(output) and output.count("-->") == 6


@pytest.mark.parametrize(
    "kept", ["😀👍🏽", "https://example.org/a?b=1", "iPhone", "nǐ hǎo", "こんにちは", "13800138000"]
)
def test_what_is_not_chinese_survives(tmp_path, kept):
    path = write(tmp_path / "chat", [f"小明：我喜欢 {kept}", "小红：好"])
    first = output_of(tmp_path, "translate", path).splitlines()[0]
    assert first.startswith("小明：I ") and kept in first


@pytest.mark.parametrize("encoding", ["utf-8", "big5"])
def test_traditional_text_gets_the_same_pronouns_in_its_own_script(tmp_path, encoding):
    options = ["--threshold", "0.02"]
    expected = json.dumps(
        pronouns(tmp_path, write(tmp_path / "s", SIMPLIFIED), *options), ensure_ascii=False
    )
    (tmp_path / "t").write_bytes("\n".join(TRADITIONAL).encode(encoding))
    assert "们" in expected
    assert pronouns(tmp_path, tmp_path / "t", *options) == json.loads(expected.replace("们", "們"))


def test_lines_that_end_in_cr_alone_are_not_taken_for_one(tmp_path):
    (tmp_path / "a").write_bytes("不知道\r走吧\r".encode())
    assert "end in CR alone" in refusal("recover", tmp_path / "a", "-o", tmp_path / "out")


def test_the_encoding_can_be_given(tmp_path):
    (tmp_path / "a").write_bytes("不知道".encode("utf-16-be"))
    assert output_of(tmp_path, "recover", tmp_path / "a", "--encoding", "UTF-16BE") == "我不知道"
    message = refusal("recover", CHAT, "--encoding", "big5", "-o", tmp_path / "out")
    assert "line 1: not valid big5" in message
    for name in ("klingon", "hex"):
        assert invoke("recover", CHAT, "--encoding", name).exit_code == 2


def test_a_temporary_folder_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "jieba.cache").mkdir()
    result = run("recover", stdin="不知道".encode(), env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (result.stdout, result.stderr) == ("我不知道", "")


def test_reviewed_pronouns_are_used_exactly(tmp_path, caplog):
    path = write(tmp_path / "a", ["小明：<她>不知道", "小红：<我们>不知道"])
    first, second = output_of(tmp_path, "translate", path, "--reviewed").splitlines()
    assert first.startswith("小明：She ") and second.startswith("小红：We ")
    assert not caplog.text
    output_of(tmp_path, "translate", path)
    assert "give --reviewed" in caplog.text


def test_a_woman_of_the_cast_stays_a_woman(tmp_path):
    filler = ["天气不错", "是啊"] * 5
    path = write(
        tmp_path / "a",
        ["李娜昨天来过", *filler, "他的车呢", "", "李娜昨天来过", *filler, "是个好人"],
    )
    cast = write(tmp_path / "cast.csv", ["name,gender,english", "李娜,F,Li Na", "子涵,F,Zihan"])
    # A translator that always guesses "he".
    guesser = write(
        tmp_path / "guess.py",
        ["import sys", "for x in sys.stdin.buffer: print('He lost his key.', b'Li Na' in x)"],
    )
    options = ["--translator", f"{sys.executable} {guesser}", "--cast", cast]
    english = output_of(tmp_path, "translate", path, *options).splitlines()
    assert english[0].endswith("True")
    assert english[11].startswith("He lost his") and english[-1].startswith("She lost her")

    # The name suits either gender, and the recoverer takes her for a man.
    story = write(tmp_path / "b", ["他走了", "子涵是医生", "是个好人"])
    assert output_of(tmp_path, "recover", story).endswith("他是个好人\n")
    assert output_of(tmp_path, "recover", story, "--cast", cast).endswith("她是个好人\n")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["李娜来了", "很累"], "她"),
        (["李娜来了", "张伟也来了", "很累"], "他"),
        (["李娜来了", "爸爸也来了", "很累"], None),
        (["李娜，你好", "很累"], None),
        (["李娜来了", "", "很累"], None),
        (["李娜来了", *["好"] * 60], None),
    ],
)
def test_who_a_line_is_about(tmp_path, lines, expected):
    cast = read_cast(write(tmp_path / "cast", ["# 主角", "李娜\t女", "", "张伟：male"]))
    assert list(cast.referents(map(Segment, lines)))[-1] == expected


def test_a_cast_may_give_the_english_first(tmp_path):
    cast = read_cast(write(tmp_path / "cast", ["english,gender,name", "Li Na,f,李娜"]))
    assert (cast.genders, cast.spellings) == ({"李娜": "她"}, {"李娜": "Li Na"})


def test_a_bad_cast(tmp_path):
    with pytest.raises(InputError, match="line 2: expected a name and a gender"):
        read_cast(write(tmp_path / "cast", ["李娜,f", "张伟"]))
    with pytest.raises(InputError, match="line 2: 李娜 was given the other gender"):
        read_cast(write(tmp_path / "cast", ["李娜,f", "李娜,m"]))


def test_english_forms_of_each_gender():
    assert (
        with_gender("He's lost his key; is it his? Ask him.", "她")
        == "She's lost her key; is it hers? Ask her."
    )
    assert with_gender("She took her bag to her.", "他") == "He took his bag to him."


def test_a_long_paragraph_works(tmp_path):
    paragraph = "今天天气很好，想出去走走。" * 400
    assert output_of(tmp_path, "recover", write(tmp_path / "a", [paragraph])).count("走走。") == 400


@pytest.fixture
def long_file(tmp_path):
    return write(tmp_path / "long", CHAT.read_text(encoding="utf-8").split() * 300)


@pytest.mark.parametrize("command", ["recover", "translate"])
def test_two_jobs_give_the_same_output(tmp_path, long_file, command):
    assert run(command, long_file, "--jobs", 2).stdout == output_of(tmp_path, command, long_file)


def test_a_worker_reports_its_error():
    result = run("recover", CHAT, "--jobs", 2, "--model", "absent", check=False)
    assert result.returncode == 1 and result.stderr.startswith("Error: absent is neither")
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("number", "jobs"), [(signal.SIGINT, "1"), (signal.SIGINT, "2"), (signal.SIGTERM, "1")]
)
def test_an_interruption_leaves_the_file_whole(tmp_path, number, jobs):
    path = write(tmp_path / "a", ["不知道"] * 1_000_000)
    before = path.read_bytes()
    command = [*COMMAND, "recover", path, "-o", path, "--jobs", jobs]
    # A shell leaves SIGINT ignored in the background jobs that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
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

    result = run("recover", long_file, "-o", long_file, check=False, preexec_fn=limit)
    assert (result.returncode, result.stderr) == (1, "Error: File too large\n")
    assert list(tmp_path.iterdir()) == [long_file] and long_file.read_bytes() == before
    assert "No space left" in refusal("recover", CHAT, "-o", "/dev/full")


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(long_file):
    slow = "sh -c 'sleep 1.2; cat'"
    arguments = ["translate", long_file, "--no-recover", "--translator", slow]
    assert run(*arguments).stderr == ""
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", 0) as screen, os.fdopen(terminal, "wb"):
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        subprocess.run(
            [*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=terminal, check=True
        )
        os.set_blocking(reader, False)
        assert b" lines" in screen.read(4096)
