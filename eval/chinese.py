"""Recovery and translation on mZPRT, as Markdown tables.

Usage: python eval/chinese.py DATA SET... [--model BUNDLE] [--translator BUNDLE]
"""

import argparse
from pathlib import Path

from tables import row, table

from pronoun_mt import Recoverer, Segment
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.segment import ends_document
from pronoun_mt.metrics.recovery import score_recovery
from pronoun_mt.metrics.translation import score_translation
from pronoun_mt.translation.backends.bundle import BundleBackend
from pronoun_mt.translation.pipeline import translate_segments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", help="such as subtitles.dev")
    parser.add_argument("--model")
    parser.add_argument("--translator")
    arguments = parser.parse_args()
    cautious = Recoverer.load(arguments.model, for_translation=True)
    recoverer, translator = Recoverer.load(arguments.model), BundleBackend(arguments.translator)

    recovery = table("Set", "Precision", "Recall", "Micro F1", "Weighted F1", "Detection F1")
    translation = table("Set", "Pronouns", "Lower-cased BLEU", "BLEU", "chrF")
    signatures = {}
    for name in arguments.sets:
        gold = list(read_labelled(arguments.data / f"zh/mzprt/{name}.zh"))
        english = list(read_texts(arguments.data / f"zh/mzprt/{name}.en"))
        scored = [index for index, line in enumerate(gold) if not ends_document(line.text)]
        raw = [Segment(line.text) for line in gold]
        ours = list(recoverer.stream(raw))

        score = score_recovery((gold[index], ours[index]) for index in scored)
        f1s = (summary.f1 for summary in score.summary.values())
        recovery.append(row(f"`{name}`", score.micro.precision, score.micro.recall, *f1s))
        signatures["recovery"] = score.signature
        sources = {"none": raw, "recovered": cautious.recover(raw), "gold": gold}
        for pronouns, source in sources.items():
            output = list(translate_segments(source, translator))
            scores = score_translation([english[i] for i in scored], [output[i] for i in scored])
            estimates = (scores[metric].estimate for metric in ("bleu_lowercase", "bleu", "chrf"))
            translation.append(row(f"`{name}`", pronouns, *estimates))
            signatures |= {metric: result.signature for metric, result in scores.items()}
    print(*recovery, "", *translation, "", *map(": ".join, signatures.items()), sep="\n")


if __name__ == "__main__":
    main()
