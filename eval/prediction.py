"""Macro recall of pronoun predictors on the DiscoMT 2015 talks.

Usage: python eval/prediction.py DATA dev|test BUNDLE...
eval/prediction_systems.sh trains the systems that the docs compare.
"""

import sys
from pathlib import Path

from tables import row, table

from pronoun_mt import predict, score_prediction


def main(data: Path, split: str, bundles: list[str]) -> None:
    talks = data / "fr/discomt2015"
    names = [f"{split}.data", f"{split}.lemma.data"]
    print(
        *table("System", *(f"`{name}`{part}" for name in names for part in ("", ', "it" alone'))),
        sep="\n",
    )
    for bundle in bundles:
        cells = []
        for name in names:
            answers = predict(talks / name, doc_ids=talks / f"{split}.doc-ids", model=bundle)
            scores = score_prediction(talks / name, answers)
            for part in (scores, scores["it"]):
                cells.append(
                    "{score:.1f} [{low:.1f}, {high:.1f}]".format(**part["macro"]["recall"])
                )
        print(row(Path(bundle).name, *cells), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
