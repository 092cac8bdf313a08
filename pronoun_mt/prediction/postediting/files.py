"""Pairing an English file with its French, and writing the French back with its repairs."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.blocks import Edit
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.records import Row
from pronoun_mt.documents.reading import STDIN, length_error, read_in_step
from pronoun_mt.documents.sides import Change, Part, Side
from pronoun_mt.documents.timing import with_english_by_time
from pronoun_mt.documents.writing import open_output, write_lines
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.postediting.editor import Posteditor
from pronoun_mt.prediction.postediting.edits import Postedited

logger = logging.getLogger(__name__)

_ENGLISH_WORD = re.compile(r"\b(?:the|is|it|and|they|you)\b", re.IGNORECASE)
_USUAL_COLUMNS = {
    "english": ("english", "en", "anglais", "source", "src"),
    "french": (
        "french",
        "fr",
        "français",
        "francais",
        "target",
        "tgt",
        "translation",
        "traduction",
    ),
}


class Pair(NamedTuple):
    """Usually one utterance of each. Subtitles that are cut differently give several."""

    english: Sequence[Part]
    french: Sequence[Part]


@dataclass(frozen=True)
class Translation:
    french: Side
    pairs: Sequence[Pair]


def read_translation(
    english_path: Path,
    french_path: Path,
    input_format: str | None = None,
    english_column: str | None = None,
    french_column: str | None = None,
) -> Translation:
    """For one table with both languages, give it twice."""
    if english_path == french_path == STDIN:
        raise InputError("only one file can come from standard input")
    english = _open(english_path, input_format, "english", english_column)
    french = _open(french_path, input_format, "french", french_column)
    _warn_unless_english(english, french)
    timed = [
        bool(x.parts) and all(part.spoken.times for part in x.parts) for x in (english, french)
    ]
    if all(timed):
        groups = with_english_by_time(french, french.parts, "French", english, english.parts)
        return Translation(french, [Pair(theirs, ours) for ours, theirs in groups])
    if (english_rows := _rows(english)) and (french_rows := _rows(french)):
        return Translation(french, _by_row(english, french, english_rows, french_rows))
    if english.format.name == french.format.name == "text":
        lines = read_in_step(english_path, english.parts, french_path, french.parts)
        surplus = (Pair([], [part]) for part in french.parts[len(lines) :])
        return Translation(french, [*(Pair([x], [y]) for x, y in lines), *surplus])
    ours, theirs = ([x for x in side.parts if x.text.strip()] for side in (english, french))
    if len(ours) != len(theirs):
        raise InputError(
            f"the lines can't be paired: {english.name}, read as {english.format.name}, has "
            f"{len(ours):,} utterances, and {french.name}, read as {french.format.name}, "
            f"has {len(theirs):,}"
        )
    return Translation(french, [Pair([x], [y]) for x, y in zip(ours, theirs, strict=True)])


def _open(path: Path, input_format: str | None, language: str, column: str | None) -> Side:
    preferred = (column,) if column else _USUAL_COLUMNS[language]
    columns = Columns(column, preferred=preferred, text_option=f"--{language}-column")
    # The signs of chats and tables were chosen for Chinese. English prose would show them too.
    guessable = ("srt", "vtt", "ass", *("jsonl", "csv") * bool(column))
    reading = Reading(input_format, None, columns, None, "english", guessable)
    return Side(path, reading, is_limited=False)


def _warn_unless_english(english: Side, french: Side) -> None:
    """Otherwise nothing would be mended, and the French would pass for right."""
    ours, theirs = (
        sum(len(_ENGLISH_WORD.findall(part.text)) for part in side.parts)
        for side in (english, french)
    )
    if theirs > 2 * ours + 1:
        logger.warning("%s seems to be the English: give that first", french.name)
    elif not _joined(english.parts).strip() and _joined(french.parts).strip():
        logger.warning("%s has no English", english.name)


def _rows(table: Side) -> list[list[Part]]:
    cells = {block: list(x) for block, x in itertools.groupby(table.parts, lambda x: x.block)}
    return [cells.get(n, []) for n, block in enumerate(table.blocks) if isinstance(block, Row)]


def _by_row(
    english: Side, french: Side, ours: list[list[Part]], theirs: list[list[Part]]
) -> list[Pair]:
    if english.path == french.path and ours == theirs:
        raise InputError(
            f"{french.name} gives one column for both languages; "
            "name them with --english-column and --french-column"
        )
    if any([*ours[len(theirs) :], *theirs[len(ours) :]]):
        raise length_error(english.path, len(ours), french.path, len(theirs))
    return [Pair(*cells) for cells in zip(ours, theirs, strict=False) if any(cells)]


def postedit_translation(editor: Posteditor, translation: Translation) -> Iterator[Postedited]:
    """One for each pair."""
    texts: list[tuple[str, str]] = []
    places = []
    for pair in translation.pairs:
        if texts and any(part.opens_document for part in (*pair.english, *pair.french)):
            texts.append(("", ""))
        places.append(len(texts))
        texts.append((_joined(pair.english), _joined(pair.french)))
    results = list(editor.postedit(texts))
    for pair, place in zip(translation.pairs, places, strict=True):
        result = results[place]
        if result.edits and not _source_edits(translation.french, pair, result):
            held = (
                edit._replace(reason="markup or a line break is inside it") for edit in result.edits
            )
            result = Postedited(result.text, [], sorted([*held, *result.suggestions]))
        yield result


def _joined(parts: Sequence[Part]) -> str:
    return " ".join(part.text for part in parts)


def _source_edits(french: Side, pair: Pair, result: Postedited) -> list[tuple[int, Edit]]:
    return french.edits_for(pair.french, (Change(x.offset, x.old, x.new) for x in result.edits))


def write_results(
    translation: Translation, results: Sequence[Postedited], output: Path | None, output_format: str
) -> None:
    french = translation.french
    if output_format == "jsonl":
        write_lines(output, (result.to_json() for result in results))
        return
    edits = (
        edit
        for pair, result in zip(translation.pairs, results, strict=True)
        for edit in _source_edits(french, pair, result)
    )
    texts = french.edited(edits)
    if output_format == "plain":
        french.write(output, texts)
        return
    with open_output(output) as stream:
        stream.writelines(
            _diff(french.name, "".join(x.source for x in french.blocks), "".join(texts))
        )


def _diff(name: str, before: str, after: str) -> Iterator[str]:
    """Unified, with no context. Lines never move, so there is nothing for difflib to search for."""
    if before != after:
        yield f"--- {name}\n+++ {name}\n"
    olds, news = before.split("\n"), after.split("\n")
    for number, (old, new) in enumerate(zip(olds, news, strict=True), 1):
        if old != new:
            ending = "\n" if number < len(olds) else "\n\\ No newline at end of file\n"
            yield f"@@ -{number} +{number} @@\n-{old}{ending}+{new}{ending}"
