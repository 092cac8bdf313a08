"""The "it" classifiers and the paper's two baselines, on ParCorFull.

Usage: python eval/it_function.py DATA
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tables import row, table

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.it_function.classifier import MODEL_KIND
from pronoun_mt.it_function.corpora import Document, read_corpus
from pronoun_mt.it_function.encoder import EncoderItModel
from pronoun_mt.it_function.encoder_training import examples_of
from pronoun_mt.it_function.labels import EVENT, IT_LABELS
from pronoun_mt.it_function.training import Parsed, fit, parse_documents
from pronoun_mt.it_function.verbnet import read_verbnet
from pronoun_mt.metrics.classification import score_classes
from pronoun_mt.ngram.model import LanguageModel

FOLDS = 5
Pairs = Iterator[tuple[str, str]]
Results = dict[str, list[tuple[str, str]]]
Part = list[tuple[Document, Parsed]]


def marked(document: Document, index: int) -> list[str]:
    return [
        f"it-{document.labels[index, i]}" if (index, i) in document.labels else word.lower()
        for i, word in enumerate(document.sentences[index])
    ]


def trigram_baseline(train: Sequence[Document], test: Sequence[Document]) -> Pairs:
    model = LanguageModel.estimate(
        (marked(d, i) for d in train for i in range(len(d.sentences))), 3
    )
    for document in test:
        for (index, at), gold in document.labels.items():
            words = [word.lower() for word in document.sentences[index]]
            scores = [model.score([*words[:at], f"it-{x}", *words[at + 1 :]]) for x in IT_LABELS]
            yield gold, IT_LABELS[scores.index(max(scores))]


def evaluate(
    train: Part, tests: dict[str, Part], verbs: dict[str, str], results: dict[str, Results]
) -> None:
    documents, parsed = [d for d, _ in train], [p for _, p in train]
    ((majority, _),) = Counter(x for d in documents for x in d.labels.values()).most_common(1)
    plain, chained = fit(parsed, verbs, False), fit(parsed, verbs, True)
    papers = fit(list(map(without_extras, parsed)), verbs, False)
    for split, test in tests.items():
        found = results[split]
        found["majority class"] += [(x, majority) for d, _ in test for x in d.labels.values()]
        found["3-gram"] += trigram_baseline(documents, [d for d, _ in test])
        for name, classifier, oracle in (
            ("the paper's 16 features", papers, False),
            ("with our features", plain, False),
            ("and the previous label, predicted", chained, False),
            ("and the previous label, oracle", chained, True),
        ):
            for sentence, gold in (item for _, p in test for item in p.sentences):
                labels = classifier.label(sentence, gold if oracle else None)
                pairs = zip(sentence, labels, strict=True)
                found[name] += [(gold[i.position], x) for i, (x, _) in pairs if i.position in gold]


def built_in_large(documents: Sequence[Document]) -> Pairs:
    """It has seen none of ParCorFull, so it needs no folds."""
    model = EncoderItModel.load(open_model("en-it-large", MODEL_KIND), "auto")
    examples = [example for document in documents for example in examples_of(document)]
    found = model.probabilities([example.passage for example in examples]).argmax(1)
    gold = (label for example in examples for label in example.classes)
    return ((IT_LABELS[x], IT_LABELS[y]) for x, y in zip(gold, found, strict=True))


def without_extras(parsed: Parsed) -> Parsed:
    sentences = [([i._replace(extras=[]) for i in its], gold) for its, gold in parsed.sentences]
    return replace(parsed, sentences=sentences)


def split_by_sentence(corpus: Part) -> list[Part]:
    """As the paper does it: sentences are shuffled, so a talk falls in all three parts."""
    units = []
    for document, parsed in corpus:
        indices = sorted({index for index, _ in document.labels})
        for index, sentence in zip(indices, parsed.sentences, strict=True):
            labels = {(0, position): label for position, label in sentence[1].items()}
            single = replace(document, sentences=[document.sentences[index]], labels=labels)
            units.append((single, Parsed(document.id, [sentence])))
    random.Random(0).shuffle(units)
    first, second = len(units) * 3 // 5, len(units) * 4 // 5
    return [units[:first], units[first:second], units[second:]]


def main(data: Path) -> None:
    def load(name: str) -> Part:
        documents = read_corpus(data / "it" / name)
        return list(zip(documents, parse_documents(documents), strict=True))

    parcor, others = load("parcorfull-en.tar.xz"), load("gum.tar.xz") + load("qa-it-v1.0.tsv")
    verbs = read_verbnet(data / "it/verbnet3.4.tar.xz")
    results: dict[str, Results] = defaultdict(lambda: defaultdict(list))
    for fold in range(FOLDS):
        train = [item for index, item in enumerate(parcor) if index % FOLDS != fold]
        evaluate(train + others, {"cross-validation": parcor[fold::FOLDS]}, verbs, results)
    train, dev, test = split_by_sentence(parcor)
    evaluate(train + others, {"dev 20%": dev, "test 20%": test}, verbs, results)

    lines = table(
        "System", *(f"Macro F1, {split}" for split in results), f"F1 of {', '.join(IT_LABELS)}"
    )
    for name, pairs in results["cross-validation"].items():
        macros = [score_classes(found[name], IT_LABELS).macro.f1 for found in results.values()]
        each = score_classes(pairs, IT_LABELS).classes.values()
        lines.append(row(name, *macros, ", ".join(f"{x.f1.score:.0f}" for x in each)))
    large = score_classes(built_in_large([document for document, _ in parcor]), IT_LABELS)
    each_class = ", ".join(f"{x.f1.score:.0f}" for x in large.classes.values())
    lines.append(row("`en-it-large`", large.macro.f1, "", "", each_class))
    print(*lines, f"Its F1 on events: {large.classes[EVENT].f1}", sep="\n")
    print({split: len(found["3-gram"]) for split, found in results.items()}, "instances")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
