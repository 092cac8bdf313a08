"""Pairing a gold file with an output file, line by line."""

from collections.abc import Iterable
from pathlib import Path

from pronoun_mt.documents.reading import (
    display_name,
    read_in_step,
)
from pronoun_mt.errors import InputError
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
