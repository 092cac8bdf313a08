"""Fetch TVsub and mZPRT from their publishers' repositories, at pinned commits, into DATA.

Usage: python recipes/fetch.py DATA. It needs git. What is there already is left as it is.
"""

import itertools
import re
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.reading import WESTERN, read_texts
from pronoun_mt.documents.writing import temporary_sibling, write_lines
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.text.segment import DOCUMENT_MARKER
from pronoun_mt.text.tagged import parse_tagged


class Source(NamedTuple):
    repository: str
    commit: str
    folder: str  # the only part that is checked out


TVSUB = Source("https://github.com/longyuewangdcu/tvsub", "76a07be", "data/orignal/train/separated")
MZPRT = Source("https://github.com/longyuewangdcu/mZPRT", "5d62d62", "1_testset_mzprt/raw")
SETS = {
    "subtitles.dev": "Movie_Subtitle_valid",
    "subtitles.test": "Movie_Subtitle_test",
    "qa.dev": "Baidu_knows",
    "fiction.dev": "Web_Fiction_valid",
}
_TELLING_LENGTH = 8  # Chinese characters. Shorter lines recur in unrelated episodes
_MAX_EVALUATION_LINES = 2
_MAX_REPEATED_SHARE = 0.5


def check_out(source: Source, into: Path) -> Path:
    for arguments in (
        ["clone", "--quiet", "--filter=blob:none", "--no-checkout", source.repository, str(into)],
        ["-C", str(into), "sparse-checkout", "set", source.folder],
        ["-C", str(into), "-c", "core.autocrlf=false", "checkout", "--quiet", source.commit],
    ):
        if subprocess.run(["git", *arguments]).returncode:
            raise InputError(f"git couldn't fetch commit {source.commit} of {source.repository}")
    return into / source.folder


def write_evaluation_sets(raw: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name, published in SETS.items():
        chinese, english = (
            list(read_texts(_find(raw, published, x), WESTERN)) for x in ("zh", "en")
        )
        if len(chinese) != len(english):
            raise InputError(f"the two sides of {published} differ in length")
        documents = itertools.accumulate(int(x.strip() == DOCUMENT_MARKER) for x in chinese)
        # Only the first, third, … documents of the questions and answers are the dev set.
        kept = [name != "qa.dev" or number % 2 == 1 for number in documents]
        for language, lines in (("zh", chinese), ("en", english)):
            write_lines(out / f"{name}.{language}", itertools.compress(lines, kept))


def _find(folder: Path, name: str, language: str) -> Path:
    found = [x for x in folder.rglob(f"*.{language}") if name in str(x.relative_to(folder))]
    if len(found) != 1:
        raise InputError(f"expected one .{language} file for {name}, and found {len(found)}")
    return found[0]


def telling_lines(path: Path) -> set[str]:
    """Without tags, spaces or punctuation, in which copies of one episode differ."""
    lines = path.read_text("utf-8", errors="replace").split("\n")
    bare = (re.sub("[^\u4e00-\u9fff]", "", parse_tagged(line).text) for line in lines)
    return {line for line in bare if len(line) >= _TELLING_LENGTH}


def training_episodes(folder: Path, sets: Path) -> Iterator[Path]:
    """Those that overlap no evaluation set, and don't repeat an earlier episode."""
    evaluation = set().union(*map(telling_lines, sets.glob("*.zh")))
    seen: set[str] = set()
    left_out: Counter[str] = Counter()
    numbered = (path for path in folder.glob("*.zh") if path.stem.isdecimal())
    for episode in sorted(numbered, key=lambda path: int(path.stem)):
        lines = telling_lines(episode)
        if len(lines & evaluation) > _MAX_EVALUATION_LINES:
            left_out["overlap an evaluation set"] += 1
        elif len(lines & seen) > _MAX_REPEATED_SHARE * len(lines):
            left_out["repeat another"] += 1
        else:
            seen |= lines
            yield episode
    for reason, count in left_out.items():
        print(f"left out {count} episode(s) that {reason}", file=sys.stderr)


def write_episodes(folder: Path, sets: Path, archive: Path) -> None:
    episodes = list(training_episodes(folder, sets))
    if not episodes:
        raise InputError(f"found no episodes, such as 1.zh, in {TVSUB.folder}")
    archive.parent.mkdir(parents=True, exist_ok=True)
    unfinished = temporary_sibling(archive)
    with tarfile.open(unfinished, "w:xz") as tar:
        for episode in episodes:
            for path in (episode, episode.with_suffix(".en")):
                tar.add(path, f"separated/{path.name}")
    unfinished.replace(archive)


def fetch(data: Path, tvsub: Source = TVSUB, mzprt: Source = MZPRT) -> None:
    sets, archive = data / "zh/mzprt", data / "zh/tvsub/train.tar.xz"
    with tempfile.TemporaryDirectory() as scratch:
        if not all((sets / f"{name}.{x}").exists() for name in SETS for x in ("zh", "en")):
            write_evaluation_sets(check_out(mzprt, Path(scratch, "mzprt")), sets)
        if not archive.exists():
            write_episodes(check_out(tvsub, Path(scratch, "tvsub")), sets, archive)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        fetch(Path(sys.argv[1]))
    except (PronounMTError, OSError) as error:
        sys.exit(f"Error: {error}")
