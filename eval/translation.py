"""What recovered and gold pronouns do for a translator.

Usage: python eval/translation.py SET... [--model BUNDLE] [--translator BUNDLE] [--threshold P...]
       [--against BUNDLE]
A SET is a path, less .zh and .en. Several thresholds make the sweep that chooses one.
"""

import argparse
from collections.abc import Mapping

from mzprt import LabelledSet
from tables import row, table

from pronoun_mt import Translator
from pronoun_mt.documents.reading import read_texts
from pronoun_mt.metrics.translation_files import Lines, score_files

MEASURES = {
    "bleu_lowercase": "Lower-cased BLEU",
    "chrf": "chrF",
    "azpt": "aZPT",
    "pronoun_precision": "Pronoun precision",
    "pronoun_f1": "Pronoun F1",
}


def compared(data: LabelledSet, outputs: Mapping[str, list[str]]) -> list[str]:
    """A row for each output, and under it its paired difference from the first."""
    reference = Lines(data.english, list(read_texts(data.english)))
    first, rows = next(iter(outputs.values())), []
    for name, output in outputs.items():
        baseline = None if output is first else Lines(data.english, first)
        scores = score_files(
            reference, Lines(data.english, output), Lines(data.english, data.gold), baseline
        )
        rows.append(row(data.name, name, *(scores[key].estimate for key in MEASURES)))
        if comparisons := [x for key in MEASURES if (x := scores[key].comparison)]:
            rows.append(row("", "difference", *(x.difference for x in comparisons)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=LabelledSet)
    parser.add_argument("--model")
    parser.add_argument("--translator")
    parser.add_argument("--threshold", nargs="+", type=float, default=[None])
    parser.add_argument("--against", help="also compare with this translator, with recovery")
    arguments = parser.parse_args()
    plain = Translator.load(arguments.translator, recover=False)
    recovering = {
        f"recovered {x or ''}".strip(): Translator.load(
            arguments.translator, model=arguments.model, threshold=x
        )
        for x in arguments.threshold
    }
    print(*table("Set", "Pronouns", *MEASURES.values()), sep="\n")
    for data in arguments.sets:
        outputs = {
            "none": plain.translate(data.raw),
            **{name: translator.translate(data.raw) for name, translator in recovering.items()},
            "gold": plain.translate(data.gold),
        }
        print(*compared(data, outputs), sep="\n", flush=True)
        if arguments.against:
            other = Translator.load(arguments.against, model=arguments.model).translate(data.raw)
            ours = next(iter(recovering))
            print(*compared(data, {"other translator": other, ours: outputs[ours]}), sep="\n")


if __name__ == "__main__":
    main()
