import re
import shutil
import sys

import pytest
from click.testing import CliRunner

from pronoun_mt import doctor
from pronoun_mt.bundles import folders
from pronoun_mt.cli.doctor import doctor as command


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PRONOUN_MT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(doctor, "count_gpus", lambda: 0)


def report(status):
    result = CliRunner().invoke(command, catch_exceptions=False)
    assert result.exit_code == status
    rows = (re.split("  +", line, maxsplit=2) for line in result.output.splitlines())
    return {subject: (state, detail) for subject, state, detail in rows}


def test_what_is_absent_has_its_cure_and_is_no_problem(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    (tmp_path / "cache/models/org--model").mkdir(parents=True)
    (tmp_path / "cache/models/org--model/manifest.json").touch()
    rows = report(0)
    assert rows["[llm]"][0] == "absent" and "pip install '.[llm]'" in rows["[llm]"][1]
    assert rows["zh-en"] == ("ok", "built in") and rows["org/model"][0] == "ok"


def test_a_damaged_model_is_a_problem(tmp_path, monkeypatch):
    copy = shutil.copytree(folders.BUILT_IN / "en-it", tmp_path / "built_in/en-it")
    (copy / "it.json").write_text("{}")
    for module in (doctor, folders):
        monkeypatch.setattr(module, "BUILT_IN", copy.parent)
    assert "doesn't match its checksum; install" in report(1)["en-it"][1]


def test_a_gpu_that_the_libraries_cannot_use_is_a_problem(monkeypatch):
    monkeypatch.setattr(doctor, "count_gpus", lambda: 1)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 0)
    rows = report(1)
    assert rows["GPU, for torch"][0] == rows["GPU, for CTranslate2"][0] == "problem"
