"""What `postedit` does to the correct and the wrong lines of a contrastive set.

Usage: python eval/postedit.py DATA dev|test [--model BUNDLE] [--threshold X ...]
"""

import argparse
import json
from pathlib import Path

from tables import row, table

from pronoun_mt.documents.reading import read_texts
from pronoun_mt.metrics.bootstrap import bootstrap
from pronoun_mt.prediction.postediting import CONFIDENCE, Posteditor
from pronoun_mt.prediction.predictor import Predictor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model")
    parser.add_argument("--threshold", type=float, nargs="+", default=[CONFIDENCE])
    arguments = parser.parse_args()
    path = arguments.data / f"fr/contrastive.{arguments.split}.jsonl"
    examples = list(map(json.loads, read_texts(path)))
    predictor = Predictor(arguments.model)

    def last_lines(editor: Posteditor, version: str) -> list[str]:
        pairs: list[tuple[str, str]] = []
        last = []
        for example in examples:
            pairs += zip(example["context_en"], example["context_fr"], strict=True)
            last.append(len(pairs))
            pairs += [(example["en"], example[version]), ("", "")]
        results = list(editor.postedit(pairs))
        return [results[index].edited for index in last]

    lines = table(
        "Threshold",
        "Correct lines changed, %",
        "Wrong lines repaired, %",
        "Changed but not repaired, %",
        "Repaired : broken",
    )
    for threshold in arguments.threshold:
        editor = Posteditor(predictor, threshold)
        outcomes = [
            (kept != e["correct"], mended == e["correct"], mended not in (e["correct"], e["wrong"]))
            for e, kept, mended in zip(
                examples, last_lines(editor, "correct"), last_lines(editor, "wrong"), strict=True
            )
        ]
        broken, repaired, _ = map(sum, zip(*outcomes, strict=True))
        shares = bootstrap(outcomes, lambda total: 100 * total / len(examples))
        lines.append(row(threshold, *shares, f"{repaired} : {broken}"))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
