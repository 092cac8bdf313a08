"""What `recover` and `translate` share: the options for the user's file, and running over it."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pronoun_mt.cli import options

if TYPE_CHECKING:
    from pronoun_mt.running.engine import Models

_FORMATS = ["text", "prose", "segmented", "chat", "srt", "vtt", "ass", "jsonl", "csv", "tsv"]


def _check_encoding(
    context: click.Context, parameter: click.Parameter, name: str | None
) -> str | None:
    try:
        return name and "".encode(name).decode(name) + codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"{name} is not an encoding; try utf-8, gb18030 or big5") from None


def _column(role: str, holds: str) -> options.Decorator:
    return click.option(
        f"--{role}-column", metavar="NAME", help=f"The JSONL, CSV or TSV column of {holds}."
    )


reading_options = options.together(
    click.option(
        "--input-format",
        type=click.Choice(_FORMATS, case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {', '.join(_FORMATS)}. The default goes by the file's name and first lines.",
    ),
    click.option(
        "--encoding",
        callback=_check_encoding,
        metavar="NAME",
        help="The input's, if it is guessed wrongly.",
    ),
    _column("text", "Chinese text"),
    _column("speaker", "speakers"),
    _column("document", "conversation ids"),
    click.option("--doc-ids", type=options.PATH, metavar="IDS", help="Each line's document."),
)
running_options = options.together(
    reading_options,
    click.option("--no-context", is_flag=True, help="Take each line alone, for shuffled text."),
    click.option("--cast", type=options.PATH, metavar="FILE", help="Names and genders: 李娜,f"),
    options.recovery_model,
    options.threshold,
    options.device,
    click.option(
        "--jobs",
        type=options.POSITIVE,
        metavar="N",
        help="Worker processes. The default is one for a file, and all that Ray has for a folder.",
    ),
    click.option("--ray-address", metavar="HOST:PORT", help="Run a folder on this Ray cluster."),
)


def take_reading(arguments: dict[str, Any]) -> Any:
    """Remove the values of `reading_options`, and return them as a `Reading`."""
    from pronoun_mt.documents.files import Reading
    from pronoun_mt.documents.formats.columns import Columns

    columns = Columns(
        *(arguments.pop(f"{role}_column") for role in ("text", "speaker", "document"))
    )
    return Reading(
        arguments.pop("input_format"), arguments.pop("encoding"), columns, arguments.pop("doc_ids")
    )


def run(
    models: "Models",
    file: Path,
    output: Path | None,
    no_context: bool,
    cast: Path | None,
    jobs: int | None,
    ray_address: str | None,
    **settings: Any,
) -> None:
    from dataclasses import replace

    from pronoun_mt.cast.cast import read_cast
    from pronoun_mt.running.job import Job, run_file

    reading = take_reading(settings)
    if [str(path) for path in (file, cast, reading.doc_ids)].count("-") > 1:
        raise click.UsageError("only one file can come from standard input")
    job = Job(
        replace(models, cast=read_cast(cast) if cast else None), reading, not no_context, **settings
    )
    if not file.is_dir():
        if ray_address:
            raise click.UsageError("--ray-address needs a folder of shards as FILE")
        run_file(job, file, output, jobs or 1)
    elif output is None or str(output) == "-":
        raise click.UsageError(f"{file} is a folder of shards, so give a folder to write with -o")
    elif reading.doc_ids:
        raise click.UsageError("--doc-ids serves one file; in shards, use blank lines or a column")
    else:
        from pronoun_mt.running.cluster import run_folder

        run_folder(job, file, output, jobs, ray_address)
