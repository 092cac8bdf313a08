"""A submission against its labelled task file. The scores themselves are `metrics`'."""

from pathlib import Path
from typing import Any

from pronoun_mt.documents.reading import (
    WESTERN,
    display_name,
    length_error,
    read_in_step,
    read_texts,
)
from pronoun_mt.errors import InputError
from pronoun_mt.metrics.classification import ClassificationScore, score_classes
from pronoun_mt.prediction.classes import CLASSES
from pronoun_mt.prediction.task_files import parse_classes, parse_task_lines

Slots = list[tuple[str, tuple[str, str]]]


def prediction_pairs(gold: Path, output: Path, answers: list[str], pair: str) -> Slots:
    """Each slot's source pronoun, with its gold and output classes."""
    rows = list(read_texts(gold, WESTERN))
    # Here a blank line is an answer, so a submission can't be short of any.
    wanted = max((number for number, row in enumerate(rows, 1) if row.strip()), default=0)
    if len(answers) < wanted:
        raise length_error(gold, wanted, output, len(answers))
    answers = [answer for _, answer in read_in_step(gold, rows, output, answers)]
    lines = parse_task_lines(gold, ((row, "") for row in rows), pair)
    slots: Slots = []
    for number, ((sentence, classes, _), answer) in enumerate(zip(lines, answers, strict=False), 1):
        try:
            given = parse_classes(answer.partition("\t")[0], sentence, pair)
        except ValueError as error:
            raise InputError(f"{display_name(output)}, line {number}: {error}") from None
        pronouns = (sentence.source[slot.source].lower() for slot in sentence.slots)
        slots += zip(pronouns, zip(classes, given, strict=True), strict=True)
    if not slots:
        raise InputError(f"{display_name(gold)} has no slots to score")
    return slots


def score_slots(slots: Slots, pair: str) -> tuple[ClassificationScore, ClassificationScore | None]:
    """On all slots, and on those that translate "it"."""
    it_slots = [classes for pronoun, classes in slots if pronoun == "it"]
    everything = score_classes((classes for _, classes in slots), CLASSES[pair])
    return everything, score_classes(it_slots, CLASSES[pair]) if it_slots else None


def prediction_record(
    score: ClassificationScore, it_only: ClassificationScore | None
) -> dict[str, Any]:
    return score.to_json() | ({"it": it_only.to_json()} if it_only else {})
