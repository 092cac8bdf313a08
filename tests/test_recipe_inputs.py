"""Each recipe says what DATA lacks, and reads the optional corpora in their one format."""

import lzma
import os
import runpy
import subprocess
import sys

import pytest
from helpers import ROOT

from pronoun_mt.errors import InputError

INPUTS = runpy.run_path(str(ROOT / "recipes/inputs.py"))
RECIPES = sorted(path.parent.name for path in ROOT.glob("recipes/*/run.sh"))


@pytest.mark.parametrize("recipe", RECIPES)
def test_an_empty_folder_gets_a_list_and_no_work_starts(recipe, tmp_path):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    command = [ROOT / "recipes" / recipe / "run.sh", tmp_path, tmp_path / "work"]
    result = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert result.returncode == 1 and "Traceback" not in result.stderr
    for name, source in INPUTS["RECIPES"][recipe].files.items():
        assert f"{name}: {source}" in result.stderr
    assert not (tmp_path / "work").exists()


def test_a_missing_optional_corpus_is_named_and_is_empty(tmp_path, capsys):
    (tmp_path / "zh/tvsub").mkdir(parents=True)
    (tmp_path / "zh/tvsub/train.tar.xz").touch()
    INPUTS["check"]("zh-en-lexicon", tmp_path)
    assert "zh/xdailydialog.tsv: your own text, or github.com" in capsys.readouterr().err
    assert not list(INPUTS["read_named"](tmp_path / "zh/xdailydialog"))


@pytest.mark.parametrize(
    ("suffix", "encode"),
    [
        (".tsv", str.encode),
        (".tsv", lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        (".tsv", lambda text: text.encode("gb18030")),
        (".tsv.xz", lambda text: lzma.compress(text.encode())),
    ],
)
def test_a_corpus_as_it_is_saved(tmp_path, suffix, encode):
    (tmp_path / "zh").mkdir()
    text = "a\t今天天气真不错\tNice day.\na\t我们去公园走走吧\tLet's walk.\nb\t好的\tOK.\n"
    (tmp_path / f"zh/novels{suffix}").write_bytes(encode(text))
    assert dict(INPUTS["read_named"](tmp_path / "zh/novels")) == {
        "a": [["今天天气真不错", "Nice day."], ["我们去公园走走吧", "Let's walk."]],
        "b": [["好的", "OK."]],
    }


def test_a_row_of_the_wrong_width_is_named(tmp_path):
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr/ted.tsv").write_text("a\tYes.\tOui.\nNo.\tNon.\n")
    with pytest.raises(InputError, match=r"ted\.tsv, line 2: expected 3"):
        list(INPUTS["read_named"](tmp_path / "fr/ted"))
