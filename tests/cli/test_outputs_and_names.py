"""What `-o` may name, and names that a terminal must not be shown as they are."""

import gzip
import os
import subprocess

import pytest
from helpers import SCRIPTED, command_line, invoke, output_of, refusal, write


@pytest.fixture
def text(tmp_path):
    return write(tmp_path / "text", ["不知道"])


def test_standard_output_by_name_is_appended_to(tmp_path, text):
    log = write(tmp_path / "log", ["earlier"])
    with log.open("ab") as stream:
        command = command_line("recover", text, *SCRIPTED, "-o", "/dev/stdout")
        subprocess.run(command, stdout=stream, check=True)
        named = f"/dev/fd/{stream.fileno()}"
        assert invoke("recover", text, *SCRIPTED, "-o", named).exit_code == 0
    assert log.read_text("utf-8") == "earlier\n" + "我不知道\n" * 2


def test_a_read_only_file_is_not_replaced(tmp_path, text):
    output = write(tmp_path / "precious", ["old"])
    output.chmod(0o444)
    assert "precious: it is read-only" in refusal("recover", text, *SCRIPTED, "-o", output)
    assert output.read_text() == "old\n"


@pytest.mark.parametrize("name", ["out.gz", "名" * 80 + ".gz"])
def test_a_gz_name_is_compressed(tmp_path, text, name):
    assert invoke("recover", text, *SCRIPTED, "-o", tmp_path / name).exit_code == 0
    assert gzip.decompress((tmp_path / name).read_bytes()).decode() == "我不知道\n"


@pytest.mark.parametrize("command", ["recover", "explain"])
def test_a_loop_of_links(tmp_path, text, command):
    loop = tmp_path / "loop"
    loop.symlink_to(loop)
    for arguments in ([loop, "-o", tmp_path / "out"], [text, "-o", loop]):
        assert f"{loop}: Too many levels" in refusal(command, *arguments, *SCRIPTED)


def test_an_error_names_the_user_s_file(text):
    assert refusal("recover", text, *SCRIPTED, "-o", "/proc/out").startswith("Error: /proc/out: ")


def test_names_and_text_reach_the_terminal_without_escapes(tmp_path):
    odd = tmp_path / os.fsdecode(b"\xb5\xda\x1b[2J.csv")
    assert r"\xb5\xda\x1b[2J.csv: No such file" in refusal("recover", odd, "-o", tmp_path / "o")
    write(odd, ["a,\x1b]0;b\x07", "1,好"])
    assert r"among: a, \x1b]0;b\x07" in refusal("recover", odd, "-o", tmp_path / "o")
    write(odd, ["text", "不知道"])
    assert r"\xb5\xda" in output_of(tmp_path, "explain", odd, *SCRIPTED)


@pytest.mark.parametrize(
    ("encoding", "line"), [("cp950", "這個要€50～太貴了"), ("big5hkscs", "佢哋嚟咗，這個太貴了")]
)
def test_both_kinds_of_big5(tmp_path, encoding, line):
    text = f"你昨天去哪裡了？\n去醫院看媽媽了。\n{line}\n"
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert output_of(tmp_path, "recover", tmp_path / "a", *SCRIPTED) == text


@pytest.mark.parametrize(
    ("encoding", "name"), [("gbk", "GB18030"), ("big5", "Big5"), ("utf-8", "utf-8")]
)
def test_a_bad_byte_is_named_with_its_line_and_encoding(tmp_path, encoding, name):
    lines = "今天不用上班，明天再去看他。\n".encode(encoding) * 50
    (tmp_path / "a").write_bytes(lines + b"\xff\n" + lines)
    message = refusal("recover", tmp_path / "a", *SCRIPTED, "-o", tmp_path / "out")
    assert f"line 51: not valid {name}" in message
