"""`pronoun-mt score`"""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from pronoun_mt.cli import options
from pronoun_mt.cli.tables import format_table
from pronoun_mt.documents.writing import write_lines


@click.group()
def score() -> None:
    """Score OUTPUT against GOLD, with 95% intervals."""


def _scorer(function: Callable[..., None]) -> click.Command:
    for decorate in (
        click.option("-o", "--output", "report", type=options.PATH, help="Write the scores here."),
        click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table."),
        click.argument("output", type=options.PATH),
        click.argument("gold", type=options.PATH),
    ):
        function = decorate(function)
    return score.command()(function)


def _report(path: Path | None, as_json: bool, record: object, table: Iterable[str]) -> None:
    write_lines(path, [json.dumps(record, ensure_ascii=False, indent=2)] if as_json else table)


@_scorer
def recovery(gold: Path, output: Path, as_json: bool, report: Path | None) -> None:
    """Precision, recall and F1 of dropped pronouns. Each file is tagged text or JSONL."""
    from pronoun_mt.metrics.files import recovery_pairs
    from pronoun_mt.metrics.recovery import score_recovery

    result = score_recovery(recovery_pairs(gold, output))
    rows = [
        (name, row.precision, row.recall, row.f1, row.gold, row.output)
        for name, row in (result.summary | result.pronouns).items()
    ]
    table = format_table([("", "precision", "recall", "F1", "gold", "output"), *rows])
    _report(report, as_json, result.to_json(), [*table, f"signature: {result.signature}"])


@_scorer
def translation(gold: Path, output: Path, as_json: bool, report: Path | None) -> None:
    """BLEU, cased and lower-cased, and chrF. Both files are detokenised English."""
    from pronoun_mt.metrics.files import translation_pairs
    from pronoun_mt.metrics.translation import score_translation

    results = score_translation(*translation_pairs(gold, output))
    record = {
        name: {**result.estimate.to_json(), "signature": result.signature}
        for name, result in results.items()
    }
    rows = [(name, *result) for name, result in results.items()]
    _report(report, as_json, record, format_table([("", "score", "signature"), *rows]))
