"""`pronoun-mt check`"""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pronoun_mt.cli import files, options

if TYPE_CHECKING:
    from pronoun_mt.checking.files import Checked
    from pronoun_mt.checking.pairing import Translation

paired_files = options.together(
    click.argument("chinese", type=options.PATH),
    click.argument("english", type=options.PATH, required=False),
)
paired_options = options.together(
    files.reading_options,
    click.option(
        "--english-column", metavar="NAME", help="The JSONL, CSV or TSV column of English text."
    ),
    click.option("--cast", type=options.PATH, metavar="FILE", help="Names, genders and terms."),
    options.recovery_model,
    options.device,
)


@click.command()
@paired_files
@options.output_file
@options.output_format("jsonl has an object for each utterance.", "jsonl")
@click.option("--fix", is_flag=True, help="Write the English with the sure findings mended.")
@click.option("--strict", is_flag=True, help="Exit with 1 if a finding is left.")
@click.option("--no-recover", is_flag=True, help="Don't recover the dropped pronouns.")
@paired_options
def check(
    chinese: Path,
    english: Path | None,
    output: Path | None,
    output_format: str,
    fix: bool,
    strict: bool,
    no_recover: bool,
    english_column: str | None,
    cast: Path | None,
    model: str | None,
    device: str,
    **reading: Any,
) -> None:
    """List the wrong pronouns, numbers and names in any translation.

    CHINESE and ENGLISH are any files that `translate` reads. Subtitles are paired by time, and
    other files in order. Without ENGLISH, CHINESE is a bilingual file.
    """
    from pronoun_mt.cast.cast import Cast
    from pronoun_mt.cast.reading import read_cast
    from pronoun_mt.checking.files import check_translation, fixable, write_fixed
    from pronoun_mt.checking.outputs import is_same_file, require_writable
    from pronoun_mt.checking.pairing import read_translation
    from pronoun_mt.recovery.recoverer import Recoverer
    from pronoun_mt.recovery.specs import parse_recoverer
    from pronoun_mt.running.job import progress

    english = chinese if english is None or is_same_file(chinese, english) else english
    if [str(path) for path in (chinese, english, cast)].count("-") > 1:
        raise click.UsageError("only one file can come from standard input, and no bilingual one")
    if fix and output_format != "plain":
        raise click.UsageError("--fix writes the English, so it takes no --output-format")
    if no_recover and model:
        raise click.UsageError("--model sets up recovery, which this run skips")
    replaceable = english if fix else None
    if any(is_same_file(output, x) for x in (chinese, english, cast) if x != replaceable):
        raise click.UsageError("the output would replace an input; give -o another name")
    require_writable(output)

    people = read_cast(cast) if cast else Cast()
    translation = read_translation(chinese, english, files.take_reading(reading), english_column)
    recoverer = None if no_recover else Recoverer(parse_recoverer(model), device, cast=people)
    checked = []
    with progress("lines", len(translation.pairs)) as bar:
        for result in check_translation(translation, recoverer, people):
            checked.append(result)
            bar.update()

    if fix:
        write_fixed(translation, checked, output)
    _list(translation, checked, output_format, None if fix else output, fix)
    kinds = Counter[str](finding.kind for _, findings in checked for finding in findings)
    sure = sum(len(fixable(translation, *result)) for result in checked)
    click.echo(_summary(kinds, sure, fix), err=True)
    if strict and kinds.total() > sure * fix:
        sys.exit(1)


def _list(
    translation: "Translation",
    checked: "list[Checked]",
    output_format: str,
    output: Path | None,
    fix: bool,
) -> None:
    """After `--fix`, the result is the English, so the findings go to standard error."""
    from contextlib import nullcontext

    from pronoun_mt.checking import report
    from pronoun_mt.checking.files import fixable
    from pronoun_mt.documents.jsonl import format_record
    from pronoun_mt.documents.writing import open_output

    with nullcontext(sys.stderr) if fix else open_output(output) as stream:
        for pair, findings in checked:
            if output_format == "jsonl":
                stream.writelines(format_record(x) + "\n" for x in report.records(pair, findings))
                continue
            fixed = fixable(translation, pair, findings) if fix else []
            for finding in findings:
                click.echo(report.describe(translation, pair, finding, finding in fixed), stream)


def _summary(kinds: Counter[str], sure: int, fix: bool) -> str:
    if not kinds:
        return "Nothing found."
    found = ", ".join(f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in kinds.most_common())
    return f"Found {found}. " + (f"Mended {sure:,}." if fix else f"--fix would mend {sure:,}.")
