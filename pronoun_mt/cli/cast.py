"""`pronoun-mt cast`"""

import csv
import logging
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli import files, options

logger = logging.getLogger(__name__)


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[FILE]...")
@options.output_file
@files.reading_options
def cast(paths: tuple[Path, ...], output: Path | None, **reading: Any) -> None:
    """Draft a file for --cast: names, likely genders, pinyin and counts.

    A FILE is anything that `recover` reads, or a folder of such files. A gender is left blank
    where the text's own 他 and 她 don't settle it. Without FILE, read standard input.
    """
    from pronoun_mt.cast.cast import HE, SHE
    from pronoun_mt.cast.drafting import draft_cast
    from pronoun_mt.documents.blocks import BOUNDARY, segments_of
    from pronoun_mt.documents.files import open_file
    from pronoun_mt.documents.writing import open_output

    inputs = [file for path in paths or [Path("-")] for file in _files_in(path)]
    if output and output.exists() and any(x.exists() and output.samefile(x) for x in inputs):
        raise click.UsageError("the cast would replace FILE; give -o another name")
    settings, lines = files.take_reading(reading), []
    for path in inputs:
        lines += [*segments_of(open_file(path, settings).blocks, reviewed=True), BOUNDARY]
    rows = draft_cast(lines)
    if not rows:
        logger.warning("found no names")
    with open_output(output) as stream:
        if output and output.suffix.lower() == ".csv":
            stream.write("\ufeff")  # without it, Excel shows Chinese as gibberish
        table = csv.writer(stream, lineterminator="\n")
        table.writerow(["name", "gender", "english", "count"])
        for (name, gender, english, _), count in rows:
            table.writerow([name, {HE: "m", SHE: "f", None: ""}[gender], english, count])


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(x for x in path.iterdir() if x.is_file() and not x.name.startswith("."))
