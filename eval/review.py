"""How quickly `review`'s page opens, and shows an edit, in Chromium with the built-in models.

Usage: python eval/review.py SET [--cues N]. A SET is a path less .zh; its lines become the cues.
"""

import argparse
import itertools
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mzprt import LabelledSet
from playwright.sync_api import Page, sync_playwright
from tables import row, table

EDITS = 20
IS_IDLE = "() => summary && !summary.pending"
# From the click on a pronoun to the row's new English, in the page's own clock.
TIMED_EDIT = """async ([id, pronoun]) => {
  select(id);
  pick(0);
  const began = performance.now();
  document.querySelector(`#pronouns [data-pronoun="${pronoun}"]`).click();
  const isReady = (row) => !row.pending && row.chips.some((chip) => chip.origin === "reviewer");
  while (!isReady(rows.get(id))) await pause(4);
  await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""


def write_cues(path: Path, data: LabelledSet, count: int) -> None:
    lines = itertools.cycle(line.text for document in data.documents for line in document)
    with path.open("w", encoding="utf-8") as stream:
        for number, text in zip(range(count), lines, strict=False):
            stamp = time.strftime("%H:%M:%S", time.gmtime(3 * number))
            stream.write(f"{number + 1}\n{stamp},000 --> {stamp},900\n{text}\n\n")


@contextmanager
def reviewing(path: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "pronoun_mt", "review", str(path), "--no-browser"]
    command += ["-o", str(path.with_name("en.srt"))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"http://\S+", line) for line in process.stderr or ())
            yield next(filter(None, addresses))[0]
        finally:
            process.terminate()


def seconds_to_open(page: Page, address: str) -> float:
    """Until every row is there, and the models have nothing left to do."""
    began = time.perf_counter()
    page.goto(address)
    page.wait_for_function(IS_IDLE, timeout=0)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=LabelledSet)
    parser.add_argument("--cues", type=int, default=2_000)
    arguments = parser.parse_args()
    print(*table("Step", "Seconds"), sep="\n")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "zh.srt")
        write_cues(path, arguments.set, arguments.cues)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(bypass_csp=True)
        with reviewing(path) as address:
            print(row("The models' first run", f"{seconds_to_open(page, address):.1f}"))
            opening = statistics.median(seconds_to_open(page, address) for _ in range(3))
            print(row("Opening the page after that, median of 3", f"{opening:.2f}"))
            edits = []
            for number in range(5, arguments.cues * 9 // 10, arguments.cues // EDITS):
                edits.append(page.evaluate(TIMED_EDIT, [number, "她"]))
                page.wait_for_function(IS_IDLE)
            print(
                row(
                    "From choosing a pronoun to its English, median",
                    f"{statistics.median(edits):.2f}",
                )
            )
            print(row(f"… the slowest of {len(edits)}", f"{max(edits):.2f}"))
        began = time.perf_counter()
        with reviewing(path) as address:
            seconds_to_open(page, address)
            print(
                row(
                    "From running the command again to its page",
                    f"{time.perf_counter() - began:.2f}",
                )
            )


if __name__ == "__main__":
    main()
