"""Choosing a bundle's few free weights by macro recall on the validation files."""

import itertools
import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.metrics.classification import macro_recall
from pronoun_mt.prediction import formats, task_data
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.predictor import Predictor, Scores, combine
from pronoun_mt.prediction.task_files import TaskLine

logger = logging.getLogger(__name__)

# Coarse on purpose: a dev set may hold only ten of a class.
_PRIOR_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0)
_NGRAM_WEIGHTS = (0.0, 0.15, 0.3, 0.5)
_ENCODER_WEIGHTS = (0.5, 0.7, 0.85, 1.0)
_NONE_PENALTIES = (0.0, 1.0, 2.0, 3.0, 4.0)


def read_validation(data: Path) -> dict[str, list[TaskLine]]:
    lines: dict[str, list[TaskLine]] = defaultdict(list)
    for path in task_data.task_files(data, "valid"):
        lines[task_data.style_of_file(path)] += (
            line._replace(
                sentence=replace(line.sentence, document=f"{path}:{line.sentence.document}")
            )
            for line in task_data.read_labelled_file(path)
        )
    return lines


def tune(
    untuned: Path, validation: dict[str, list[TaskLine]], output: Path, device: str = "cpu"
) -> None:
    """Copy a bundle to `output`, with tuned weights for each style that has validation slots."""
    predictor = Predictor(untuned, device)
    styles = dict(predictor.styles)
    for style, lines in validation.items():
        if style in styles and any(line.classes for line in lines):
            styles[style] = _best(predictor, style, lines)
    manifest = {**predictor.bundle.manifest, "settings": {**predictor.settings, "styles": styles}}
    with create_folder(output, formats.MODEL_KIND, manifest) as folder:
        for name in manifest["files"]:
            shutil.copyfile(untuned / name, folder / name)


def _best(predictor: Predictor, style: str, lines: Sequence[TaskLine]) -> dict[str, Any]:
    sentences = [line.sentence for line in lines]
    gold = [FRENCH.index(label) for line in lines for label in line.classes]
    network = (
        predictor.network_scores(sentences, style) if "network" in predictor.settings else None
    )
    encoder = (
        predictor.encoder_scores(sentences, style) if "encoder" in predictor.settings else None
    )
    trials: list[tuple[float, dict[str, Any]]] = []
    is_baseline = "fillers" in predictor.styles[style]
    for penalty in _NONE_PENALTIES if is_baseline else (0.0,):
        ngram: Scores | None = None
        if "ngram" in predictor.settings:
            predictor.ngram(style).none_penalty = penalty
            ngram = predictor.ngram_scores(sentences, style)
        mixes = (
            _NGRAM_WEIGHTS
            if network is not None and ngram is not None
            else (float(network is None),)
        )
        shares = (0.0,) if encoder is None else _ENCODER_WEIGHTS
        for prior_weight, ngram_weight, share in itertools.product(_PRIOR_WEIGHTS, mixes, shares):
            weights = {"prior_weight": prior_weight, "ngram_weight": ngram_weight}
            weights |= {"none_penalty": penalty} if is_baseline else {}
            weights |= {} if encoder is None else {"encoder_weight": share}
            scores = combine(network, ngram, {**predictor.styles[style], **weights}, encoder)
            trials.append((macro_recall(gold, scores.argmax(1), len(FRENCH)), weights))
    recall, weights = max(trials, key=lambda trial: trial[0])
    logger.info("%s: macro recall %.2f on the validation files, with %s", style, recall, weights)
    return {**predictor.styles[style], **weights}
