"""Training the "it" classifier, and the non-referential estimator that feeds it."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.it_function import classifier as model
from pronoun_mt.it_function.corpora import Document, read_corpus
from pronoun_mt.it_function.features import Instance, count_subjects, instances
from pronoun_mt.it_function.labels import IT_LABELS, PLEONASTIC
from pronoun_mt.it_function.parsing import parse
from pronoun_mt.it_function.protocol import ItModel
from pronoun_mt.it_function.verbnet import read_verbnet

logger = logging.getLogger(__name__)

_FOLDS = 5
_INVERSE_REGULARISATION = 0.1
_SUBJECT_SMOOTHING = 10
# At 1, every class weighs the same, and the rare ones are predicted too often. Chosen on GUM.
BALANCE = 0.6


@dataclass
class Parsed:
    """A document's sentences that hold a labelled "it", and its verbs' subjects."""

    id: str
    sentences: list[tuple[list[Instance], dict[int, str]]] = field(default_factory=list)
    event_subjects: Counter[str] = field(default_factory=Counter)
    subjects: Counter[str] = field(default_factory=Counter)

    def examples(self) -> Iterator[tuple[Instance, str | None, str]]:
        """Each labelled instance, with the label before it in the sentence, and its own."""
        for sentence, labels in self.sentences:
            previous = None
            for instance in sentence:
                if label := labels.get(instance.position):
                    yield instance, previous, label
                previous = label


def parse_documents(documents: Sequence[Document]) -> Iterator[Parsed]:
    docs = parse(tokens for document in documents for tokens in document.sentences)
    for document in documents:
        parsed, previous = Parsed(document.id), None
        labels: dict[int, dict[int, str]] = {}
        for (index, position), label in document.labels.items():
            labels.setdefault(index, {})[position] = label
        for index, doc in zip(range(len(document.sentences)), docs, strict=False):
            count_subjects(doc, parsed.event_subjects, parsed.subjects)
            if index in labels:
                words = document.sentences[index - 1] if index else []
                parsed.sentences.append((instances(doc, words, previous), labels[index]))
            previous = doc
        yield parsed


def require_every_label(present: Collection[str]) -> None:
    if missing := set(IT_LABELS).difference(present):
        raise InputError(f'the training data has no {" or ".join(sorted(missing))} "it"')


def fit(
    documents: Sequence[Parsed], verb_subjects: dict[str, str], previous_label: bool
) -> model.ItClassifier:
    examples = [(n % _FOLDS, *example) for n, d in enumerate(documents) for example in d.examples()]
    require_every_label({label for *_, label in examples})

    def estimator(without_fold: int | None) -> model.Weights:
        rows = [(i, label) for fold, i, _, label in examples if fold != without_fold]
        patterns = [dict.fromkeys(instance.patterns, 1.0) for instance, _ in rows]
        return _maximum_entropy(patterns, [int(label == PLEONASTIC) for _, label in rows], 2)

    events: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for document in documents:
        events.update(document.event_subjects)
        totals.update(document.subjects)
    likelihoods = {
        v: round(n / (totals[v] + _SUBJECT_SMOOTHING), 4) for v, n in events.items() if n
    }
    classifier = model.ItClassifier({}, estimator(None), verb_subjects, likelihoods, previous_label)
    # An estimator that had seen an example would look better here than it is in use.
    unseen = [estimator(fold) for fold in range(_FOLDS)]
    features = [
        classifier.features(
            i, model.non_referential_probability(unseen[fold], i.patterns), previous
        )
        for fold, i, previous, _ in examples
    ]
    labels = [IT_LABELS.index(label) for *_, label in examples]
    classifier.weights = _maximum_entropy(features, labels, len(IT_LABELS), BALANCE)
    return classifier


def _maximum_entropy(
    rows: Sequence[Mapping[str, float]], labels: Sequence[int], classes: int, balance: float = 1
) -> model.Weights:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    counts = Counter(name for row in rows for name in row)
    rows = [{name: value for name, value in row.items() if counts[name] > 1} for row in rows]
    if len(set(labels)) < classes or not any(rows):  # a fold of a very small corpus
        return {model.BIAS: [0.0] * classes}
    vectoriser = DictVectorizer()
    weights = {x: (len(labels) / classes / n) ** balance for x, n in Counter(labels).items()}
    fitted = LogisticRegression(C=_INVERSE_REGULARISATION, class_weight=weights, max_iter=500)
    fitted.fit(vectoriser.fit_transform(rows), labels)
    table = np.vstack([fitted.coef_.T, fitted.intercept_])
    table = np.hstack([0 * table, table]) if classes == 2 else table
    return dict(zip([*vectoriser.feature_names_, model.BIAS], table.round(4).tolist(), strict=True))


def fit_features(
    documents: Sequence[Document], verbnet: Path | None, previous_label: bool
) -> model.ItClassifier:
    for module in ("spacy", "sklearn"):
        require_extra(module, "it")
    verb_subjects = read_verbnet(verbnet) if verbnet else {}
    return fit(list(parse_documents(documents)), verb_subjects, previous_label)


def train_it(
    corpora: Sequence[Path],
    excluded: Collection[str],
    learn: Callable[[Sequence[Document]], ItModel],
    output: Path,
    details: Mapping[str, Any],
) -> None:
    check_replaceable(output, model.MODEL_KIND)
    everything = [document for path in corpora for document in read_corpus(path)]
    documents = [document for document in everything if document.id not in excluded]
    left_out = sorted(document.id for document in everything if document.id in excluded)
    logger.info("learning from %d documents; %d are left out", len(documents), len(left_out))
    classifier = learn(documents)
    settings: dict[str, Any] = {"excluded_documents": left_out}
    manifest = {**details, "labels": IT_LABELS, "settings": settings}
    with create_folder(output, model.MODEL_KIND, manifest) as folder:
        settings |= classifier.save(folder)
