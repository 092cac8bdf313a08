import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from pronoun_mt.cli.main import main

ROOT = Path(__file__).parents[1]
CHAT = ROOT / "examples/chat.zh"
SCRIPTED = ("--model", "scripted")
BOTH_SCRIPTED = (*SCRIPTED, "--translator", "scripted")

FRAGMENTS = [
    *[
        "不知道",
        "去买菜了",
        "吃饭了吗",
        "谢谢",
        "天哪",
        "我",
        "他们",
        "想",
        "說話",
        "𠮷野家",
        "S码",
    ],
    *[" ", "  ", "，", "。", "？", "!", "…", "“", "”", "\t", "\r", "\u2028", "\x85", "\u3000"],
    *["OK", "ＡＢ１", "3.5", "㍿", "İ", "é", "😀", "<i>", "<", "_", "https://example.org/a?b=c"],
]
lines = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)
documents = st.lists(st.one_of(lines, lines, lines, st.sampled_from(["", "[doc]"])), max_size=40)


def needs(*modules):
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}: see docs/development.md")


needs_parser = needs("spacy", "sklearn", "en_core_web_sm")


def shared(name):
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        pytest.skip(f"needs the public data, in ../shared/data: {name}")
    return path


def command_line(*arguments):
    program = [ROOT / "tests/scripted.py"] if "scripted" in arguments else ["-m", "pronoun_mt"]
    return [sys.executable, *map(str, [*program, *arguments])]


def run(*arguments, stdin=b"", check=True, **options):
    """The real command, in a process of its own."""
    result = subprocess.run(command_line(*arguments), input=stdin, capture_output=True, **options)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert not check or result.returncode == 0, result.stderr[-3000:]
    return result


def invoke(*arguments):
    """The command in this process, which saves importing torch again. Give it -o for results."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def output_of(folder, *arguments):
    result = invoke(*arguments, "-o", folder / "result")
    assert result.exit_code == 0, result.output
    return (folder / "result").read_bytes().decode()


def refusal(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 1, result.output
    return result.output


def write(path, rows):
    path.write_bytes("".join(row + "\n" for row in rows).encode())
    return path
