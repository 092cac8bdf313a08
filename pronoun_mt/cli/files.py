"""What `recover` and `translate` share: the options for the user's file, and running over it."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pronoun_mt.cli import options
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.registry import FORMATS

if TYPE_CHECKING:
    from pronoun_mt.running.engine import Models


def _check_encoding(
    context: click.Context, parameter: click.Parameter, name: str | None
) -> str | None:
    if not name:
        return None
    try:
        "".encode(name)  # refuses codecs such as hex, which aren't for text
    except LookupError:
        raise click.BadParameter(f"{name} is not an encoding; try utf-8, gb18030 or big5") from None
    return codecs.lookup(name).name


def _column(role: str, holds: str) -> options.Decorator:
    return click.option(
        f"--{role}-column", metavar="NAME", help=f"The JSONL, CSV or TSV column of {holds}."
    )


inputs_and_output = options.together(options.input_file, options.output_file)
reading_options = options.together(
    click.option(
        "--input-format",
        type=click.Choice(sorted(FORMATS), case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {', '.join(sorted(FORMATS))}. The default goes by the file's name and head.",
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
        help="Worker processes. A file gets one, and a folder one for each GPU or else each core.",
    ),
    click.option("--ray-address", metavar="HOST:PORT", help="Run a folder on this Ray cluster."),
)


def take_reading(arguments: dict[str, Any]) -> Reading:
    """Remove the values of `reading_options`, and return them as a `Reading`."""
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
    from pronoun_mt.cast.reading import read_cast
    from pronoun_mt.running.engine import Engine
    from pronoun_mt.running.folders import run_folder
    from pronoun_mt.running.job import Job, run_file
    from pronoun_mt.running.processes import local_pool

    reading = take_reading(settings)
    if [str(path) for path in (file, cast, reading.doc_ids)].count("-") > 1:
        raise click.UsageError("only one file can come from standard input")
    if cast:
        models = replace(models, cast=read_cast(cast))
    job = Job(models, reading, context=not no_context, **settings)
    if file.is_dir():
        if output is None or str(output) == "-":
            raise click.UsageError(f"{file} is a folder of shards, so give -o a folder to write")
        if reading.doc_ids:
            raise click.UsageError("--doc-ids serves one file; shards use blank lines or a column")
        run_folder(job, file, output, jobs, ray_address)
    elif ray_address:
        raise click.UsageError("--ray-address needs a folder of shards as FILE")
    elif jobs and jobs > 1:
        with local_pool(models, jobs) as pool:
            run_file(job, file, output, pool.run_all)
    else:
        # The models load once the file has opened, so that a fault there is reported at once.
        run_file(job, file, output, lambda chunks: Engine(models).run_all(chunks))
