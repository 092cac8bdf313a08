"""What `recover` and `translate` share: the options for the user's file, and running over it."""

import codecs
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pronoun_mt.cli import options
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.registry import FORMATS
from pronoun_mt.documents.reading import STDIN

if TYPE_CHECKING:
    from pronoun_mt.running.engine import Models
    from pronoun_mt.running.job import Job
    from pronoun_mt.running.report import Tally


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
        f"--{role}-column", metavar="NAME", help=f"The JSON, CSV or TSV column of {holds}."
    )


inputs_and_output = options.together(
    click.argument("paths", type=options.PATH, nargs=-1, metavar="[FILE]..."),
    click.option(
        "-o",
        "--output",
        # A string, since a `Path` would drop the slash that makes it a folder.
        type=click.Path(allow_dash=True, readable=False),
        metavar="FILE|FOLDER/",
        help="Write here instead of to standard output. Several files need a folder.",
    ),
)
english_first = click.option(
    "--english-first", is_flag=True, help="With --bilingual, put the English before the Chinese."
)
input_format = click.option(
    "--input-format",
    type=click.Choice(sorted(FORMATS), case_sensitive=False),
    metavar="FORMAT",
    help=f"One of {', '.join(sorted(FORMATS))}. The default goes by the file's name and head.",
)
reading_options = options.together(
    input_format,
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
        help="Worker processes. Files get one, and a folder one for each GPU or else each core.",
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
    paths: Sequence[Path],
    output: str | None,
    no_context: bool,
    cast: Path | None,
    jobs: int | None,
    ray_address: str | None,
    **settings: Any,
) -> None:
    from pronoun_mt.cast.reading import read_cast
    from pronoun_mt.running.folders import run_files
    from pronoun_mt.running.job import Job
    from pronoun_mt.running.report import Tally

    paths, reading = paths or [STDIN], take_reading(settings)
    if [*paths, cast, reading.doc_ids].count(STDIN) > 1:
        raise click.UsageError("only one file can come from standard input")
    if settings.get("english_first") and not settings.get("bilingual"):
        raise click.UsageError("--english-first orders the two languages of --bilingual")
    folder = _output_folder(paths, output, reading)
    if ray_address and not folder:
        raise click.UsageError("--ray-address needs a folder of shards, or several files, as FILE")
    if cast:
        models = replace(models, cast=read_cast(cast))
    job = Job(models, reading, context=not no_context, **settings)

    tally = Tally()
    try:
        if folder:
            run_files(job, paths, folder, jobs, ray_address, tally)
        else:
            tally = _run_one(job, paths[0], Path(output) if output else None, jobs)
    finally:
        if sys.stderr.isatty() and (tally.files or not sys.exc_info()[0]):
            click.echo(tally.summary(translated=bool(models.translator)), err=True)


def _output_folder(paths: Sequence[Path], output: str | None, reading: Reading) -> Path | None:
    """The folder that `-o` names, if each input gets a file of its own there."""
    are_many = len(paths) > 1 or paths[0].is_dir()
    if not output or output == "-":
        if are_many:
            what = "there are several files" if paths[1:] else f"{paths[0]} is a folder of shards"
            raise click.UsageError(f"{what}, so give -o a folder to write")
        return None
    if not (are_many or options.names_a_folder(output)):
        return None
    if STDIN in paths:
        raise click.UsageError(f"standard input has no name to be written under in {output}")
    if reading.doc_ids:
        raise click.UsageError("--doc-ids serves one file; shards use blank lines or a column")
    return Path(output)


def _run_one(job: "Job", path: Path, output: Path | None, jobs: int | None) -> "Tally":
    from pronoun_mt.running.engine import Engine
    from pronoun_mt.running.job import run_file
    from pronoun_mt.running.processes import local_pool

    if jobs and jobs > 1:
        with local_pool(job.models, jobs) as pool:
            return run_file(job, path, output, pool.run_all)
    # The models load once both files have opened, so that a fault there is reported at once.
    return run_file(job, path, output, lambda chunks: Engine(job.models).run_all(chunks))
