"""Tables for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pronoun_mt.metrics.classification import ClassificationScore
    from pronoun_mt.metrics.rows import Row
    from pronoun_mt.metrics.translation import TranslationScore


def score_table(rows: Mapping[str, "Row"], digits: int) -> list[str]:
    cells = [
        (
            name,
            *(x.format(digits) for x in (row.precision, row.recall, row.f1)),
            row.gold,
            row.output,
        )
        for name, row in rows.items()
    ]
    return format_table([("", "precision", "recall", "F1", "gold", "output"), *cells])


def translation_table(scores: Mapping[str, "TranslationScore"]) -> list[str]:
    compared = any(score.comparison for score in scores.values())
    header = ["", "score", *(["baseline", "difference", "p"] if compared else []), "signature"]
    rows: list[Sequence[object]] = [header]
    for name, (estimate, signature, paired) in scores.items():
        cells = (
            [f"{paired.baseline:.1f}", paired.difference, f"{paired.p_value:.3f}"] if paired else []
        )
        rows.append([name, estimate, *cells, signature])
    return format_table(rows)


def classification_table(result: "ClassificationScore") -> Iterator[str]:
    yield from score_table({"macro": result.macro, **result.classes}, digits=2)
    yield f"accuracy: {result.correct}/{result.macro.gold} = {result.accuracy.format(2)}"
    yield ""
    rows = [(gold, *counts.values()) for gold, counts in result.confusion.items()]
    yield from format_table([("gold \\ output", *result.classes), *rows])


def format_table(rows: Sequence[Sequence[object]]) -> list[str]:
    from tabulate import tabulate

    cells = [[str(value) for value in row] for row in rows]
    table = tabulate(cells, tablefmt="plain", disable_numparse=True)
    return [line.rstrip() for line in table.splitlines()]
