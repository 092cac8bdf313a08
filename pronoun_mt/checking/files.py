"""Checking a whole translation, and mending its file."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.checker import MAX_CHINESE, MAX_ENGLISH, Checker, is_too_long, slots_of
from pronoun_mt.checking.findings import Finding
from pronoun_mt.checking.pairing import Pair, Translation, in_documents
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.segment import has_chinese

logger = logging.getLogger(__name__)

Checked = tuple[Pair, list[Finding]]


def check_translation(
    translation: Translation, recoverer: Recoverer | None, cast: Cast
) -> Iterator[Checked]:
    """Without a recoverer, only what the Chinese and the cast say outright is used."""
    entries = list(in_documents(translation.pairs))
    lines = [line for _, line in entries]
    english = [pair.translation if pair else "" for pair, _ in entries]
    slots = slots_of(recoverer, lines) if recoverer else ([] for _ in lines)
    found = Checker().check(zip(lines, english, slots, strict=True), cast)
    for (pair, line), findings in zip(entries, found, strict=True):
        if pair is None:
            continue
        if is_too_long(line.text, pair.translation):
            logger.warning(
                "%s: not checked, as it is over %s Chinese or %s English characters",
                translation.chinese.place_of(pair.chinese[0]),
                f"{MAX_CHINESE:,}",
                f"{MAX_ENGLISH:,}",
            )
        elif pair.english and has_chinese(line.text) and not pair.translation.strip():
            logger.warning(
                "%s: the English is empty", translation.english.place_of(pair.english[0])
            )
        yield pair, findings


def fixable(translation: Translation, pair: Pair, findings: Sequence[Finding]) -> list[Finding]:
    sure = [finding for finding in findings if finding.is_sure]
    return sure if pair.edits(translation.english, sure) else []


def write_fixed(translation: Translation, checked: Sequence[Checked], output: Path | None) -> None:
    """Every byte but those of the sure findings stays, in the file's own encoding."""
    side = translation.english
    edits = (
        edit
        for pair, findings in checked
        for edit in pair.edits(side, fixable(translation, pair, findings))
    )
    side.write(output, side.edited(edits), same_encoding=True)
