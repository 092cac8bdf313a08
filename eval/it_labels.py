"""Do it-labels help to predict the French pronoun? The same systems, with each classifier's labels.

Usage: python eval/it_labels.py DATA WORK dev|test. WORK is that of recipes/en-fr-large/run.sh.

A label is written into the English, as in "it-event", so both kinds of predictor read it as a word.
They learn from the spoken text alone, since the large classifier would take hours over Europarl.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tables import row, table

from pronoun_mt import predict
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.it_function.labelling import load_it_model
from pronoun_mt.metrics.bootstrap import compare, estimate
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.it_labels import label_task_sentences
from pronoun_mt.prediction.task_data import doc_ids_of, read_labelled_file

LABELLERS = (None, "en-it", "en-it-large")
STYLES = ("data", "lemma.data")
NEURAL = "prediction --max-updates 250 -- --batch-size 256 --seed"
# Each system's runs. Their answers are pooled, so its score is their mean.
SYSTEMS = {"6-gram": ["lm"], "Neural": [f"{NEURAL} {seed}" for seed in (1, 2, 3)]}


def write_labelled(sources: dict[str, Path], labeller: str | None, folder: Path) -> None:
    """`sources` gives each split's files, less their suffixes."""
    folder.mkdir(parents=True, exist_ok=True)
    model = load_it_model(labeller) if labeller else None
    cache: dict[tuple[str, ...], dict[int, str]] = {}
    for split, prefix in sources.items():
        if (ids := folder / f"{split}.doc-ids").exists():
            continue
        for style in STYLES:
            lines = list(read_labelled_file(Path(f"{prefix}.{style}")))
            sentences = [line.sentence for line in lines]
            found = label_task_sentences(model, sentences, cache) if model else [{}] * len(lines)
            rows = []
            for line, labels in zip(lines, found, strict=True):
                source = list(line.sentence.source)
                for slot in line.sentence.slots:
                    if slot.source in labels:
                        source[slot.source] = f"it-{labels[slot.source]}"
                rows.append(line._replace(sentence=replace(line.sentence, source=source)).format())
            write_lines(folder / f"{split}.{style}", rows)
        ids.write_bytes(Path(f"{prefix}.doc-ids").read_bytes())


def trained(folder: Path, run: str) -> Path:
    kind, *options = run.split()
    bundle = folder / "-".join([kind, *options[-1:]])
    if not bundle.exists():
        command = ["pronoun-mt", "train", kind, str(folder), "-o", str(bundle), *options]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return bundle


def counts(path: Path, bundles: list[Path]) -> NDArray[np.float64]:
    """For each slot and class: the share of the bundles that found it, and whether it is gold."""
    gold = [label for line in read_labelled_file(path) for label in line.classes]
    answers = [
        [label for line in predict(path, doc_ids=doc_ids_of(path), model=x) for label in line]
        for x in bundles
    ]
    is_gold = np.array(gold)[:, None] == np.array(FRENCH)
    right = (np.array(answers) == np.array(gold)).mean(0)
    return np.hstack([is_gold * right[:, None], is_gold])


def macro_recall(total: NDArray[np.float64]) -> float:
    found, gold = np.split(total, 2)
    return float(100 * (found / np.maximum(gold, 1)).mean())


def main(data: Path, work: Path, split: str) -> None:
    talks = data / "fr/discomt2015"
    sources = {"train": work / "encoder-data/train-spoken", "valid": talks / "dev"}
    scored = "valid" if split == "dev" else split
    folders = {labeller: work / "it-labels" / (labeller or "none") for labeller in LABELLERS}
    for labeller, folder in folders.items():
        write_labelled(sources | {scored: talks / split}, labeller, folder)

    lines = table("Predictor", "Labels", "Inflected", "Difference", "Lemmatised", "Difference")
    for system, runs in SYSTEMS.items():
        plain: dict[str, NDArray[np.float64]] = {}
        for labeller, folder in folders.items():
            bundles, cells = [trained(folder, run) for run in runs], list[object]()
            for style in STYLES:
                own = counts(folder / f"{scored}.{style}", bundles)
                difference = compare(own, plain.setdefault(style, own), macro_recall).difference
                cells += [estimate(own, macro_recall), difference if labeller else ""]
            lines.append(row(system, f"`{labeller}`" if labeller else "none", *cells))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
