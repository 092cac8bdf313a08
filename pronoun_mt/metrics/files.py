"""Pairing a gold file with an output file, line by line."""

from pathlib import Path

from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.reading import display_name, read_in_step, read_texts
from pronoun_mt.documents.segment import DOCUMENT_MARKER, Segment, ends_document
from pronoun_mt.errors import InputError


def recovery_pairs(gold: Path, output: Path) -> list[tuple[Segment, Segment]]:
    pairs = []
    lines = read_in_step(gold, read_labelled(gold), output, read_labelled(output))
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


def translation_pairs(gold: Path, output: Path) -> tuple[list[str], list[str]]:
    """References and outputs, less the lines where both end a document."""
    references, outputs = [], []
    lines = read_in_step(gold, read_texts(gold), output, read_texts(output))
    for number, (reference, translation) in enumerate(lines, 1):
        if ends_document(reference) and ends_document(translation):
            continue
        if DOCUMENT_MARKER in (reference.strip().lower(), translation.strip().lower()):
            raise InputError(
                f"{display_name(output)}, line {number}: only one of the two files has "
                f"{DOCUMENT_MARKER} here, so they are out of step"
            )
        references.append(reference)
        outputs.append(translation)
    if not references:
        raise InputError(f"{display_name(gold)} has no lines to score")
    return references, outputs
