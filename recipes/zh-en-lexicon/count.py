"""Count a Chinese → English lexical table from word alignments.

Usage: python count.py CORPUS OUT LICENCE. CORPUS is the folder that corpus.py writes.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from pronoun_mt.alignment.aligner import align
from pronoun_mt.alignment.lexical import LEXICON, LEXICON_KIND, lexical_table
from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.corpus.parallel import is_plausible, read_parallel
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.segmentation import segment

SAMPLING = {"tvsub": 3, "xdailydialog": 1}  # one pair in so many


def main(corpus: Path, output: Path, licence: str) -> None:
    pairs = [
        pair
        for name, step in SAMPLING.items()
        for pair in read_parallel([(corpus / f"{name}.zh", corpus / f"{name}.en")])[::step]
        if is_plausible(pair)
    ]
    chinese = [segment(pair.chinese.text).words for pair in pairs]
    english = [tokenise(pair.english) for pair in pairs]
    alignments = align(chinese, english, quick=True)
    links = Counter(
        (source[i], target[j])
        for source, target, alignment in zip(chinese, english, alignments, strict=True)
        for j, i in alignment.sure.items()
    )
    details = {"licence": licence, "training_data": "TVsub and XDailyDialog", "settings": {}}
    with create_folder(output, LEXICON_KIND, details) as folder:
        table = json.dumps(lexical_table(links), ensure_ascii=False, separators=(",", ":"))
        (folder / LEXICON).write_text(table, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
