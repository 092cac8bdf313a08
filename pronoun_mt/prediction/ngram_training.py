"""Task files → a bundle with an n-gram model for each style of French in them."""

import itertools
import logging
import lzma
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.errors import InputError, require_kenlm
from pronoun_mt.it_function.protocol import ItModel
from pronoun_mt.ngram.estimation import estimate
from pronoun_mt.prediction import formats, ngram_text, task_data
from pronoun_mt.prediction.classes import FRENCH, OTHER, class_of
from pronoun_mt.prediction.it_labels import label_task_sentences
from pronoun_mt.prediction.task_files import TaskLine
from pronoun_mt.prediction.tuning import read_validation, tune

logger = logging.getLogger(__name__)

_PRONOUN_FORMS = ("ce", "c'", "elle", "elles", "il", "ils", "cela", "ça", "on")
_OTHER_FILLERS = 22


@dataclass(frozen=True)
class NgramOptions:
    order: int = 6
    prune: int = 0
    target_only: bool = False
    it_classifier: ItModel | None = None


def train_ngram(
    data: Path, output: Path, options: NgramOptions, details: Mapping[str, Any]
) -> None:
    require_kenlm()
    check_replaceable(output, formats.MODEL_KIND)
    validation = read_validation(data)
    files = defaultdict(list)
    for path in task_data.task_files(data, "train"):
        files[task_data.style_of_file(path)].append(path)
    styles: dict[str, Any] = {}
    ngram = {"order": options.order, "it_labels": options.it_classifier is not None}
    settings: dict[str, Any] = {"ngram": ngram, "styles": styles}
    manifest = {**details, "labels": FRENCH, "settings": settings}
    text = _TrainingText(options)
    with tempfile.TemporaryDirectory() as scratch:
        untuned, arpa = Path(scratch, "bundle"), Path(scratch, "model.arpa")
        with create_folder(untuned, formats.MODEL_KIND, manifest) as folder:
            for style, paths in files.items():
                logger.info("building the %s model", style)
                estimate(text.sentences(paths, style), options.order, arpa, options.prune)
                styles[style] = text.style_settings()
                with (
                    arpa.open("rb") as plain,
                    lzma.open(folder / formats.arpa_name(style), "wb", preset=1) as xz,
                ):
                    shutil.copyfileobj(plain, xz)
            if options.it_classifier:
                settings |= options.it_classifier.save(folder)
        tune(untuned, validation, output)


class _TrainingText:
    def __init__(self, options: NgramOptions) -> None:
        self.options = options
        self.classes: Counter[str] = Counter()
        self.removed: Counter[str] = Counter()
        # Labelling is the slow part, and both styles usually have the same English.
        self.it_cache: dict[tuple[str, ...], dict[int, str]] = {}

    def sentences(self, paths: list[Path], style: str) -> Iterator[list[str]]:
        self.classes, self.removed = Counter(), Counter()
        for path in paths:
            for number, (line, labels) in enumerate(
                self._labelled(task_data.read_labelled_file(path)), 1
            ):
                if not line.classes:
                    continue
                self.classes.update(line.classes)
                if not self.options.target_only:
                    pronouns = ngram_text.source_pronouns(line.sentence, labels)
                    fillers = list(map(ngram_text.source_aware_filler, pronouns, line.classes))
                elif len(line.removed) == len(line.classes):
                    fillers = list(map(ngram_text.target_only_filler, line.removed))
                    self.removed.update(word for filler in fillers for word in filler)
                else:
                    raise InputError(f"{path}, line {number}: column 2 must have each slot's word")
                for stretch in ngram_text.stretches(line.sentence, style, self.options.order):
                    yield stretch.filled(fillers)
        if not self.classes:
            raise InputError(f"{paths[0]} has no slots to train on")

    def _labelled(self, lines: Iterable[TaskLine]) -> Iterator[tuple[TaskLine, dict[int, str]]]:
        classifier = self.options.it_classifier
        if classifier is None:
            return ((line, {}) for line in lines)
        ahead, behind = itertools.tee(lines)
        labels = label_task_sentences(classifier, (line.sentence for line in ahead), self.it_cache)
        return zip(behind, labels, strict=True)

    def style_settings(self) -> dict[str, Any]:
        settings = {"class_counts": [self.classes[label] for label in FRENCH], "prior_weight": 0.5}
        if not self.options.target_only:
            return settings
        others = [word for word, _ in self.removed.most_common() if class_of(word) in (None, OTHER)]
        return settings | {"fillers": [*_PRONOUN_FORMS, *others[:_OTHER_FILLERS]]}
