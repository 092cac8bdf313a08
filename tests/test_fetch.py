"""recipes/fetch.py, on small local repositories in the publishers' layouts."""

import runpy
import subprocess
import tarfile

import pytest
from helpers import ROOT, write

from pronoun_mt import InputError

RECIPE = runpy.run_path(str(ROOT / "recipes/fetch.py"))
GOLD = [f"<我>_S昨天在第{n}家店里买了东西" for n in "一二三"]


def repository(folder, source, files):
    """The files are at the pinned commit, and a later one spoils them."""

    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)

    (folder / source.folder).mkdir(parents=True)
    git("init")
    for contents in (files, dict.fromkeys(files, ("later",))):
        for name, lines in contents.items():
            write(folder / source.folder / name, lines)
        git("add", ".")
        git("commit", "-m", "data")
    return source._replace(repository=str(folder), commit=git("rev-parse", "HEAD~").stdout[:7])


@pytest.fixture
def sources(tmp_path):
    sides = {"zh": GOLD, "en": ["one", "two", "three"]}
    sets = {
        f"{name}.{language}": [x for line in lines for x in ("[doc]", line)]
        for name in RECIPE["SETS"].values()
        for language, lines in sides.items()
    }
    chinese = {
        "1": ["今天晚上我们一起去吃饭"],
        "2": ["今天晚上 我们一起去吃饭！"],
        "3": [line.removeprefix("<我>_S") for line in GOLD],
        "10": ["明天早上他们一起去上班"],
        "all": ["好"],
    }
    episodes = {f"{n}.{x}": lines for n, lines in chinese.items() for x in ("zh", "en")}
    return (
        repository(tmp_path / "tvsub", RECIPE["TVSUB"], episodes),
        repository(tmp_path / "mzprt", RECIPE["MZPRT"], sets),
    )


def test_the_pinned_data_is_laid_out_without_repeats_or_evaluation_text(tmp_path, sources):
    data = tmp_path / "data"
    RECIPE["fetch"](data, *sources)
    assert (data / "zh/mzprt/subtitles.test.zh").read_text("utf-8").split()[1::2] == GOLD
    assert (data / "zh/mzprt/qa.dev.en").read_text().split() == ["[doc]", "one", "[doc]", "three"]
    with tarfile.open(data / "zh/tvsub/train.tar.xz") as archive:
        assert archive.getnames() == [f"separated/{n}.{x}" for n in (1, 10) for x in ("zh", "en")]
    # A second run has nothing to fetch, so it needs no repository.
    RECIPE["fetch"](data, *(source._replace(repository="absent") for source in sources))


def test_a_commit_that_cannot_be_had(tmp_path, sources):
    with pytest.raises(InputError, match="couldn't fetch commit 0000000"):
        RECIPE["fetch"](tmp_path / "data", sources[0], sources[1]._replace(commit="0000000"))
