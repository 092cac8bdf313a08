"""`score translation`: an output against its reference, its source and a baseline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from sacrebleu.metrics.chrf import CHRF

from pronoun_mt.documents.reading import display_name, read_in_step
from pronoun_mt.errors import InputError
from pronoun_mt.metrics.files import translation_lines
from pronoun_mt.metrics.pronouns import MAX_LENGTH, PronounJudge
from pronoun_mt.metrics.translation import (
    TranslationScore,
    pronoun_measures,
    score_measures,
    text_measures,
)
from pronoun_mt.text.segment import DOCUMENT_MARKER, Segment, ends_document
from pronoun_mt.text.tagged import AUTOMATIC

T = TypeVar("T")


@dataclass(frozen=True)
class Lines(Generic[T]):
    name: Path  # for messages
    lines: Sequence[T]


def score_files(
    gold: Lines[str],
    output: Lines[str],
    source: Lines[Segment] | None = None,
    baseline: Lines[str] | None = None,
    by_pronoun: bool = False,
) -> dict[str, TranslationScore]:
    systems = [output, baseline] if baseline else [output]
    paired = [translation_lines(gold.name, gold.lines, x.name, x.lines) for x in systems]
    rows = [
        (number, [pairs[0][0], *(text for _, text in pairs)])
        for number, pairs in enumerate(zip(*paired, strict=False))
    ]
    kept = {number: row for number, row in rows if not all(map(ends_document, row))}
    if not kept:
        raise InputError(f"{display_name(gold.name)} has no lines to score")
    references, *outputs = zip(*kept.values(), strict=True)
    measures = [text_measures(references, lines) for lines in outputs]
    if source:
        segments = _source_lines(source, output, kept)
        judge, roles = PronounJudge(), Counter(p.role for x in segments for p in x.pronouns)
        signature = judge.signature
        if roles[AUTOMATIC]:
            signature += f"|automatic-labels:{roles[AUTOMATIC]}/{roles.total()}"
        for measured, lines in zip(measures, outputs, strict=True):
            verdicts = list(map(judge.judge, segments, lines))
            counts = [verdict.counts() for verdict in verdicts]
            if not any(count.gold for count in counts):
                raise InputError(
                    f"{display_name(source.name)} has no tagged pronouns, such as <我>"
                )
            measured |= pronoun_measures(counts, signature)
            support = Counter(p.pronoun for verdict in verdicts for p, _ in verdict.pronouns)
            for pronoun, count in support.most_common() if by_pronoun else ():
                own = [verdict.counts(only=pronoun) for verdict in verdicts]
                measured[f"azpt:{pronoun}"] = pronoun_measures(own, f"gold:{count}|{signature}")[
                    "azpt"
                ]
    return score_measures(*measures)


def line_results(
    gold: Lines[str], output: Lines[str], source: Lines[Segment] | None
) -> Iterator[dict[str, Any]]:
    """A record for each line that `score_files` scored. Call that first, as it checks the files."""
    judge, chrf = PronounJudge(), CHRF()
    for number, (reference, english) in enumerate(zip(gold.lines, output.lines, strict=False), 1):
        if ends_document(reference) and ends_document(english):
            continue
        score = round(chrf.sentence_score(english, [reference]).score, 2)
        record = {"line": number, "reference": reference, "translation": english, "chrf": score}
        if source and number <= len(source.lines):
            line = source.lines[number - 1]
            record["text"] = line.text
            record["pronouns"] = [
                {"offset": p.offset, "pronoun": p.pronoun, "right": bool(word), "english": word}
                for p, word in judge.judge(line, english).pronouns
            ]
        yield record


def _source_lines(
    source: Lines[Segment], output: Lines[str], kept: dict[int, list[str]]
) -> list[Segment]:
    pairs = read_in_step(source.name, source.lines, output.name, output.lines)
    for number, (segment, english) in enumerate(pairs, 1):
        sides = segment.text.strip().lower(), english.strip().lower()
        if DOCUMENT_MARKER in sides and not all(map(ends_document, sides)):
            raise InputError(
                f"{display_name(source.name)}, line {number}: {DOCUMENT_MARKER} is on one side "
                "only, so the Chinese and the English are out of step"
            )
    segments = [source.lines[n] if n < len(source.lines) else Segment("") for n in kept]
    for segment, (number, row) in zip(segments, kept.items(), strict=True):
        place = f"{display_name(source.name)}, line {number + 1}"
        if max(map(len, [segment.text, *row])) > MAX_LENGTH:
            raise InputError(
                f"{place}: pronouns are scored in lines of up to {MAX_LENGTH} characters"
            )
    return segments
