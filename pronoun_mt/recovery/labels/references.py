"""Automatic labels for a test set: the pronouns that its reference has and its Chinese drops."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.reading import WESTERN, display_name, read_in_step, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.metrics.files import translation_lines
from pronoun_mt.metrics.pronouns import MAX_LENGTH, PronounJudge
from pronoun_mt.recovery.labels.projection import project
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.segment import Pronoun, Segment, ends_document, has_chinese
from pronoun_mt.text.segmentation import segment
from pronoun_mt.text.tagged import AUTOMATIC

_NEARBY = 5  # lines before, whose written pronouns settle number and gender


def tag_from_reference(chinese: Path, english: Path) -> Iterator[str]:
    """Each Chinese line, tagged. One that has tags already is left as it is."""
    pairs = read_in_step(chinese, read_labelled(chinese), english, read_texts(english, WESTERN))
    translation_lines(chinese, (x.text for x, _ in pairs), english, (x for _, x in pairs))
    judge = PronounJudge()  # its table is built in, so a small set does as well as a large one
    nearby: list[list[str]] = []
    for number, (line, reference) in enumerate(pairs, 1):
        if max(len(line.text), len(reference)) > MAX_LENGTH:
            place = f"{display_name(chinese)}, line {number}"
            raise InputError(f"{place}: lines of up to {MAX_LENGTH} characters can be tagged")
        words, tokens = segment(line.text), tokenise(reference)
        if has_chinese(line.text) and not line.pronouns:
            found = project(words, tokens, judge.align(words.words, tokens), None, nearby)
            line = Segment(line.text, tuple(replace(x, role=AUTOMATIC) for x in found))
        nearby = [] if ends_document(line.text) else [words.words, *nearby][:_NEARBY]
        yield line.filled(_tag, abstract=True)


def _tag(pronoun: Pronoun) -> str:
    return f"<{pronoun.pronoun}>_{pronoun.role or 'UN'}"
