"""Pairing a gold file with an output file, line by line."""

from collections.abc import Iterable
from pathlib import Path

from pronoun_mt.documents.reading import (
    WESTERN,
    display_name,
    length_error,
    read_in_step,
    read_texts,
)
from pronoun_mt.errors import InputError
from pronoun_mt.it_function.labels import read_it_lines
from pronoun_mt.prediction.task_files import parse_classes, parse_task_lines
from pronoun_mt.text.segment import DOCUMENT_MARKER, Segment, ends_document


def recovery_pairs(
    gold: Path, wanted_lines: Iterable[Segment], output: Path, given_lines: Iterable[Segment]
) -> list[tuple[Segment, Segment]]:
    pairs = []
    lines = read_in_step(gold, wanted_lines, output, given_lines)
    for number, (wanted, given) in enumerate(lines, 1):
        if ends_document(wanted.text) and ends_document(given.text):
            continue
        if wanted.text.rstrip() != given.text.rstrip():
            raise InputError(
                f"{display_name(output)}, line {number}: without its pronouns, the text differs "
                f"from that in {display_name(gold)}. Score recover's tagged or jsonl output"
            )
        pairs.append((wanted, given))
    if not pairs:
        raise InputError(f"{display_name(gold)} has no lines to score")
    return pairs


def translation_lines(
    gold: Path, wanted_lines: Iterable[str], output: Path, given_lines: Iterable[str]
) -> list[tuple[str, str]]:
    """Each reference with its output, once the files are known to be in step."""
    lines = list(read_in_step(gold, wanted_lines, output, given_lines))
    for number, line in enumerate(lines, 1):
        if DOCUMENT_MARKER in (x.strip().lower() for x in line) and not all(
            map(ends_document, line)
        ):
            raise InputError(
                f"{display_name(output)}, line {number}: only one of the two files has "
                f"{DOCUMENT_MARKER} here, so they are out of step"
            )
    return lines


def prediction_pairs(
    gold: Path, output: Path, answers: list[str], pair: str
) -> list[tuple[str, tuple[str, str]]]:
    """Each slot's source pronoun, with its gold and output classes."""
    rows = list(read_texts(gold, WESTERN))
    # Here a blank line is an answer, so a submission can't be short of any.
    wanted = max((number for number, row in enumerate(rows, 1) if row.strip()), default=0)
    if len(answers) < wanted:
        raise length_error(gold, wanted, output, len(answers))
    answers = [answer for _, answer in read_in_step(gold, rows, output, answers)]
    lines = parse_task_lines(gold, ((row, "") for row in rows), pair)
    slots: list[tuple[str, tuple[str, str]]] = []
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


def it_pairs(gold: Path, output: Path) -> list[tuple[str, str]]:
    """Gold and output labels. An "it" that the gold leaves unlabelled isn't scored."""
    pairs = []
    lines = read_in_step(gold, read_it_lines(gold), output, read_it_lines(output))
    for number, (wanted, given) in enumerate(lines, 1):
        labels = {pronoun.offset: pronoun.label for pronoun in given.pronouns}
        for offset, label, _ in wanted.pronouns:
            if wanted.text != given.text or offset not in labels:
                cause = (
                    "the text differs from the gold"
                    if wanted.text != given.text
                    else f"no label at offset {offset}"
                )
                raise InputError(f"{display_name(output)}, line {number}: {cause}")
            pairs.append((label, labels[offset]))
    if not pairs:
        raise InputError(f"{display_name(gold)} has no labels to score")
    return pairs
