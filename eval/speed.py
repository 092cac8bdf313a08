"""Speed and memory, as ratios of two things measured side by side on one thread.

Usage: python eval/speed.py DATA [PART ...] [--release CHECKOUT] [--repeats N]
CHECKOUT holds another version of pronoun-mt, which the part `release` compares this one with.
"""

import argparse
import itertools
import os
import re
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from tables import row, table

from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.writing import write_lines

_OURS = (sys.executable, "-m", "pronoun_mt")
# A child inherits the peak memory of the process that forks it, so a small one stands between.
_METER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_maxrss / 1e3, used.ru_utime + used.ru_stime)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None
    cpu_seconds: float = 0


Trial = Callable[[], Cost]
Comparison = tuple[str, Trial, Trial]


def timed(function: Callable[[], object]) -> Cost:
    start = time.perf_counter()
    function()
    return Cost(time.perf_counter() - start)


def process(*command: object, cwd: Path | None = None) -> Cost:
    result = subprocess.run(
        [sys.executable, "-c", _METER, *map(str, command)], capture_output=True, text=True, cwd=cwd
    )
    if result.returncode:
        sys.exit(result.stderr)
    return Cost(*map(float, result.stdout.split()))


def ours(*arguments: object) -> Trial:
    return partial(process, *_OURS, *arguments)


def by_cpu_time(trial: Trial) -> Cost:
    """For a command with one process. Other work on the machine doesn't lengthen it."""
    cost = trial()
    return cost._replace(seconds=cost.cpu_seconds)


@dataclass
class Benchmark:
    data: Path
    scratch: Path
    checkout: Path | None

    @cached_property
    def episodes(self) -> dict[str, list[str]]:
        """The first 100,000 lines of TVsub, with a blank line after each episode."""
        sides: dict[str, dict[str, list[str]]] = {"zh": {}, "en": {}}
        with tarfile.open(self.data / "zh/tvsub/train.tar.xz") as archive:
            for member in archive:
                path, file = Path(member.name), archive.extractfile(member)
                if file and path.suffix[1:] in sides:
                    sides[path.suffix[1:]][path.stem] = (
                        file.read().decode().rstrip("\n").split("\n")
                    )
        names = sorted(sides["zh"])
        return {
            language: list(
                itertools.islice((x for name in names for x in [*texts[name], ""]), 100_000)
            )
            for language, texts in sides.items()
        }

    def file(self, name: str, lines: Sequence[str]) -> Path:
        write_lines(self.scratch / name, lines)
        return self.scratch / name

    def network(self) -> Iterator[Comparison]:
        from pronoun_mt.recovery.networks.bundle import load_model
        from pronoun_mt.recovery.networks.passages import Utterance, cut_passages
        from pronoun_mt.recovery.networks.word_backend import WordBackend
        from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE
        from pronoun_mt.text.segmentation import utterances

        score = WordBackend("zh-recovery", "cpu").score_passages
        encode = load_model("zh-recovery").vocabulary.encode
        lines = [
            Utterance(encode(u.words), None, True)
            for x in self.episodes["zh"][:4000]
            if x
            for u in utterances(x)
        ]
        apart = [
            passage
            for index in range(len(lines))
            for passage in cut_passages(
                [
                    lines[i]._replace(scored=i == index)
                    for i in range(max(index - BEFORE, 0), min(index + AFTER + 1, len(lines)))
                ]
            )
        ]
        first, second = (
            partial(timed, partial(score, x)) for x in (apart, list(cut_passages(lines)))
        )
        yield "The network, 4,000 lines: context encoded for each sentence : once", first, second

    def translator(self) -> Iterator[Comparison]:
        from pronoun_mt import Recoverer, Translator

        lines = self.episodes["zh"][:4000]
        translator, recoverer = (
            Translator.load(recover=False, device="cpu"),
            Recoverer.load(device="cpu"),
        )
        yield (
            "4,000 lines: translating : recovering",
            lambda: timed(lambda: translator.translate(lines)),
            lambda: timed(lambda: recoverer.recover(lines)),
        )

    def start(self) -> Iterator[Comparison]:
        bare = partial(process, sys.executable, "-c", "import torch")
        yield (
            "`recover` on one line : `import torch`",
            ours("recover", self.file("one", ["不知道"])),
            bare,
        )
        talks = self.data / "fr/discomt2015"
        predict = ours("predict", talks / "test.blind.data", "--doc-ids", talks / "test.doc-ids")
        yield "`predict` on the test talks : `import torch`", predict, bare

    def release(self) -> Iterator[Comparison]:
        if self.checkout is None:
            print("release: left out, as it needs --release", file=sys.stderr)
            return
        for command, count in (("recover", 1), ("recover", 20_000), ("translate", 2_000)):
            path = self.file(f"release-{count}", self.episodes["zh"][:count])
            # `python -m` prefers the package in its working directory.
            this, other = (
                partial(by_cpu_time, partial(process, *_OURS, command, path, cwd=root))
                for root in (Path(__file__).parents[1], self.checkout)
            )
            yield f"`{command}`, CPU time, {count:,} line(s): this version : the other", this, other

    def jobs(self) -> Iterator[Comparison]:
        for command, count in (("recover", 100_000), ("translate", 15_000)):
            path = self.file(f"jobs-{count}", self.episodes["zh"][:count])
            one, two = (self.scratch / f"{command}-{jobs}" for jobs in (1, 2))
            yield (
                f"`{command}`, {count:,} lines: one process : `--jobs 2`",
                ours(command, path, "-o", one),
                ours(command, path, "--jobs", 2, "-o", two),
            )
            if one.read_bytes() != two.read_bytes():
                sys.exit(f"{command} --jobs 2 gave another output")

    def scaling(self) -> Iterator[Comparison]:
        text = self.episodes["zh"]
        for name, lines in (("many documents", text), ("one document", [x or "好" for x in text])):
            large, small = (
                ours("recover", self.file(str(n), lines[:n])) for n in (100_000, 10_000)
            )
            yield f"`recover`, {name}: 100,000 lines : 10,000", large, small
        large, small = (ours("translate", self.file(str(n), text[:n])) for n in (20_000, 2_000))
        yield "`translate`: 20,000 lines : 2,000", large, small

    def growth(self) -> Iterator[Comparison]:
        """Shapes of file whose cost could outgrow their size. Each should stay under 11 and 1.2."""
        sentence, cell = "今天天氣很好，想出去走走，不知道去哪裡。", '"a\nb"'
        shapes: list[tuple[str, str, int, Callable[[int], list[str]]]] = [
            ("characters in one line", "txt", 10_000, lambda n: [sentence * (n // len(sentence))]),
            (
                "CSV rows with cells of several lines",
                "csv",
                1_000,
                lambda n: ["text,note", *[f'"不知道\n再说吧",{cell}'] * n],
            ),
            (
                "cells of several lines in each CSV row",
                "csv",
                500,
                lambda n: ["text" + ",note" * n, *["不知道" + f",{cell}" * n] * 10],
            ),
            (
                "CSV rows with no Chinese",
                "csv",
                20_000,
                lambda n: ["text,id", "不知道,0", *(f",{i}" for i in range(n)), "走吧,0"],
            ),
        ]
        for name, suffix, size, lines in shapes:
            large, small = (
                partial(by_cpu_time, ours("recover", self.file(f"{n}.{suffix}", lines(n))))
                for n in (10 * size, size)
            )
            yield f"`recover`, CPU time, {name}: {10 * size:,} : {size:,}", large, small

    def others(self) -> Iterator[Comparison]:
        talks = list(read_texts(self.data / "fr/discomt2015/dev.data"))
        rows = [line.split("\t") for line in talks]
        english = [columns[2] for columns in rows]
        french = [re.sub(r"REPLACE_\d+", "il", columns[3]) for columns in rows]
        tagged, reference = (
            list(read_texts(self.data / f"zh/mzprt/subtitles.dev.{x}")) for x in ("zh", "en")
        )

        def commands(times: int) -> dict[str, list[object]]:
            def file(name: str, lines: list[str]) -> Path:
                return self.file(f"{name}-{times}", lines * times)

            pair = [
                self.file(f"{x}-{times}", self.episodes[x][: 10_000 * times]) for x in ("zh", "en")
            ]
            gold, valid, task = (
                file("tagged", tagged),
                self.file("valid", tagged),
                file("task", talks),
            )
            parallel, output = (
                [file("english", english), file("french", french)],
                ["-o", self.scratch / f"out-{times}"],
            )
            return {
                "prepare recovery": [
                    "--parallel",
                    *pair,
                    "--valid",
                    valid,
                    "-o",
                    self.scratch / "labels",
                ],
                "prepare translation": [
                    "--parallel",
                    *pair,
                    "--valid",
                    *pair,
                    "-o",
                    self.scratch / "pieces",
                ],
                "prepare prediction": ["--parallel", *parallel, *output],
                "predict": [task],
                "postedit": [*parallel],
                "score recovery": [gold, gold],
                "score translation": [file("reference", reference)] * 2,
                "score prediction": [task, task],
            }

        large, small = commands(10), commands(1)
        for name in large:
            yield (
                f"`{name}`: ten times the input : once",
                ours(*name.split(), *large[name]),
                ours(*name.split(), *small[name]),
            )


PARTS = (
    "network",
    "translator",
    "start",
    "release",
    "jobs",
    "scaling",
    "growth",
    "others",
)


def compare(name: str, first: Trial, second: Trial, repeats: int) -> str:
    """The two alternate, so that a busy spell on the machine slows both."""
    pairs = [(first(), second()) for _ in range(repeats)]
    ratios = [one.seconds / other.seconds for one, other in pairs]
    sides = list(zip(*pairs, strict=True))
    seconds = " : ".join(
        f"{statistics.median(cost.seconds for cost in side):.2f}" for side in sides
    )
    peaks = [max(cost.megabytes or 0 for cost in side) for side in sides]
    memory = " : ".join(f"{peak:.0f}" for peak in peaks if peak)
    return row(
        name,
        f"{statistics.median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})",
        seconds,
        memory,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--release", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # before torch or CTranslate2 is imported
    print(*table("Pair", "Ratio (range)", "Seconds", "Peak MB"), sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.data, Path(scratch), arguments.release)
        for part in arguments.parts:
            for name, first, second in getattr(benchmark, part)():
                print(compare(name, first, second, arguments.repeats), flush=True)


if __name__ == "__main__":
    main()
