"""`pronoun-mt score`"""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from pronoun_mt.cli import options
from pronoun_mt.cli.tables import classification_table, score_table, translation_table
from pronoun_mt.documents.reading import STDIN, WESTERN, read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.classes import CLASSES


@click.group()
def score() -> None:
    """Score OUTPUT against GOLD, with 95% intervals."""


_scorer = options.together(
    lambda function: score.command()(function),
    click.argument("gold", type=options.PATH),
    click.argument("output", type=options.PATH),
    click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table."),
    click.option("-o", "--output", "report", type=options.PATH, help="Write the scores here."),
)


_lines = click.option(
    "--lines", type=options.PATH, metavar="FILE", help="Write each line's result here, as JSONL."
)


def _write_records(path: Path, records: Iterable[object]) -> None:
    write_lines(path, (json.dumps(record, ensure_ascii=False) for record in records))


def _report(path: Path | None, as_json: bool, record: object, table: Iterable[str]) -> None:
    write_lines(path, [json.dumps(record, ensure_ascii=False, indent=2)] if as_json else table)


@_scorer
@_lines
def recovery(
    gold: Path, output: Path, as_json: bool, report: Path | None, lines: Path | None
) -> None:
    """Precision, recall and F1 of dropped pronouns. Each file is tagged text or JSONL."""
    from pronoun_mt.documents.labelled import read_labelled
    from pronoun_mt.metrics.files import recovery_pairs
    from pronoun_mt.metrics.recovery import line_result, score_recovery

    pairs = recovery_pairs(gold, read_labelled(gold), output, read_labelled(output))
    result = score_recovery(pairs)
    if lines:
        _write_records(lines, (line_result(*pair) for pair in pairs))
    table = score_table(result.summary | result.pronouns, digits=1)
    _report(report, as_json, result.to_json(), [*table, f"signature: {result.signature}"])


@_scorer
@click.option(
    "--source", type=options.PATH, metavar="ZH", help="The tagged Chinese, to score pronouns."
)
@click.option(
    "--baseline", type=options.PATH, metavar="FILE", help="Another output, for a paired bootstrap."
)
@click.option("--by-pronoun", is_flag=True, help="Give aZPT for each pronoun of --source too.")
@_lines
def translation(
    gold: Path,
    output: Path,
    as_json: bool,
    report: Path | None,
    source: Path | None,
    baseline: Path | None,
    by_pronoun: bool,
    lines: Path | None,
) -> None:
    """BLEU, cased and lower-cased, and chrF. GOLD and OUTPUT are detokenised English."""
    from pronoun_mt.documents.labelled import read_labelled
    from pronoun_mt.metrics.translation import translation_record
    from pronoun_mt.metrics.translation_files import Lines, line_results, score_files

    def english(path: Path) -> Lines[str]:
        return Lines(path, list(read_texts(path, WESTERN)))

    if [gold, output, source, baseline].count(STDIN) > 1:
        raise InputError("only one file can come from standard input")
    if by_pronoun and not source:
        raise click.UsageError("--by-pronoun needs the tagged Chinese, as --source")
    texts = english(gold), english(output)
    chinese = Lines(source, list(read_labelled(source))) if source else None
    results = score_files(*texts, chinese, english(baseline) if baseline else None, by_pronoun)
    if lines:
        _write_records(lines, line_results(*texts, chinese))
    _report(report, as_json, translation_record(results), translation_table(results))


@_scorer
@click.option(
    "--language-pair",
    type=click.Choice(list(CLASSES), case_sensitive=False),
    default="en-fr",
    show_default=True,
)
def prediction(
    gold: Path, output: Path, as_json: bool, report: Path | None, language_pair: str
) -> None:
    """The WMT16 pronoun task's scores. GOLD is a labelled task file, and OUTPUT a submission."""
    from pronoun_mt.prediction.scoring import prediction_pairs, prediction_record, score_slots

    slots = prediction_pairs(gold, output, list(read_texts(output, WESTERN)), language_pair)
    result, it_only = score_slots(slots, language_pair)
    record, table = prediction_record(result, it_only), list(classification_table(result))
    if it_only:
        table += ["", 'Slots that translate "it":', *classification_table(it_only)]
    _report(report, as_json, record, [*table, "", f"signature: {result.signature}"])


@_scorer
def it(gold: Path, output: Path, as_json: bool, report: Path | None) -> None:
    """Scores for the function of "it". Both files are JSONL, as label-it writes it."""
    from pronoun_mt.it_function.labels import IT_LABELS, it_pairs
    from pronoun_mt.metrics.classification import score_classes

    result = score_classes(it_pairs(gold, output), IT_LABELS)
    table = [*classification_table(result), "", f"signature: {result.signature}"]
    _report(report, as_json, result.to_json(), table)
