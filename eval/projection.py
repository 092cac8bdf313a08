"""How well labels projected from English match mZPRT's own.

Usage: python eval/projection.py DATA CORPUS, where CORPUS is the output of recipes/corpus.py.
The dev sets are aligned along with the corpus, with their tags unseen. Dropped pairs get no labels.
"""

import gc
import itertools
import sys
from pathlib import Path

from pronoun_mt.corpus.parallel import Pair, read_parallel
from pronoun_mt.metrics.recovery import score_recovery
from pronoun_mt.recovery.labels.corpus import label_corpus
from pronoun_mt.text.segment import Segment, ends_document

SETS = ("subtitles.dev", "qa.dev", "fiction.dev")


def read(stem: Path) -> list[Pair]:
    return read_parallel([(Path(f"{stem}.zh"), Path(f"{stem}.en"))])


def main(data: Path, corpus: Path) -> None:
    gc.disable()
    gold = {name: read(data / "zh/mzprt" / name) for name in SETS}
    pairs = [Pair(Segment(p.chinese.text), p.english) for lines in gold.values() for p in lines]
    projected = label_corpus(pairs + read(corpus / "tvsub") + read(corpus / "xdailydialog"))
    print("| Set | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, lines in gold.items():
        micro = score_recovery(
            (pair.chinese, segment or Segment(pair.chinese.text))
            for pair, segment in zip(lines, itertools.islice(projected, len(lines)), strict=True)
            if not ends_document(pair.chinese.text)
        ).micro
        print(f"| `{name}` | {micro.precision} | {micro.recall} | {micro.f1} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
