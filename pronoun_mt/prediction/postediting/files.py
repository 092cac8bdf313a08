"""Pairing an English file with its French, and writing the French back with its repairs."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.records import Row
from pronoun_mt.documents.reading import STDIN, length_error, read_in_step
from pronoun_mt.documents.sides import Change, Part, Side, part_at
from pronoun_mt.documents.timing import group_by_time
from pronoun_mt.documents.writing import open_output, write_lines
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.postediting.editor import Posteditor
from pronoun_mt.prediction.postediting.edits import Postedited

logger = logging.getLogger(__name__)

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
    timed = [
        bool(x.parts) and all(part.spoken.times for part in x.parts) for x in (english, french)
    ]
    if all(timed):
        return Translation(french, _by_time(english, french))
    if _rows(english) and _rows(french):
        return Translation(french, _by_row(english, french))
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


def _by_time(english: Side, french: Side) -> list[Pair]:
    times = ([part.spoken.times or (0, 0) for part in side.parts] for side in (french, english))
    pairs = [
        Pair([english.parts[j] for j in theirs], [french.parts[i] for i in ours])
        for ours, theirs in group_by_time(*times)
    ]
    alone = [pair for pair in pairs if not pair.english]
    if 2 * len(alone) > len(pairs):
        raise InputError(
            f"the times of {english.name} and {french.name} don't match: {len(alone):,} of "
            f"{len(pairs):,} French cues have no English at the same time"
        )
    if alone:
        place = french.place_of(alone[0].french[0])
        logger.warning(
            "%d cue(s) have no English at their time; the first is %s", len(alone), place
        )
    return pairs


def _rows(table: Side) -> list[list[Part]]:
    cells = {block: list(x) for block, x in itertools.groupby(table.parts, lambda x: x.block)}
    return [cells.get(n, []) for n, block in enumerate(table.blocks) if isinstance(block, Row)]


def _by_row(english: Side, french: Side) -> list[Pair]:
    ours, theirs = _rows(english), _rows(french)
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
        # Half of a repair would be worse than none.
        if not all(_source_edits(translation.french, pair, result)):
            held = (
                edit._replace(reason="markup or a line break is inside it") for edit in result.edits
            )
            result = Postedited(result.text, [], sorted([*held, *result.suggestions]))
        yield result


def _joined(parts: Sequence[Part]) -> str:
    return " ".join(part.text for part in parts)


def _source_edits(
    french: Side, pair: Pair, result: Postedited
) -> Iterator[tuple[int, tuple[int, int, str]] | None]:
    for offset, old, new, *_ in result.edits:
        part, offset = part_at(pair.french, offset)
        fits = offset + len(old) <= len(part.text)
        edit = french.edit_for(part, Change(offset, old, new)) if fits else None
        yield edit and (part.block, edit)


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
        if edit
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
