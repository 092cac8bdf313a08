"""`pronoun-mt review`"""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli import files, options
from pronoun_mt.cli.check import paired_files, paired_options
from pronoun_mt.cli.translators import chosen_translator, translator_options


@click.command()
@paired_files
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="FILE", help="The English to write."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The default is a free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@translator_options
@paired_options
@options.threshold
def review(
    chinese: Path,
    english: Path | None,
    output: Path,
    port: int,
    no_browser: bool,
    english_column: str | None,
    cast: Path | None,
    model: str | None,
    device: str,
    threshold: float | None,
    **arguments: Any,
) -> None:
    """Correct pronouns and English on a local page, and save the finished file.

    CHINESE is any one file that `translate` reads. Without ENGLISH, it is translated first. The
    work is kept in FILE.review, beside the output, so the same command goes on where it stopped.
    """
    from pronoun_mt.cast.reading import read_cast
    from pronoun_mt.checking.outputs import is_same_file, require_writable
    from pronoun_mt.documents.writing import descriptor_of
    from pronoun_mt.recovery.specs import parse_recoverer
    from pronoun_mt.review.opening import read_inputs
    from pronoun_mt.review.saving import Saver
    from pronoun_mt.review.serving import listen, open_desk, serve
    from pronoun_mt.review.store import Store, store_path
    from pronoun_mt.running.engine import Models

    if "-" in map(str, (chinese, english)) or descriptor_of(output) is not None:
        raise click.UsageError(
            "a review goes on between runs, so it needs files, and not - or pipes"
        )
    if any(is_same_file(output, path) for path in (chinese, english, cast)):
        raise click.UsageError("the output would replace an input; give -o another name")
    english = chinese if is_same_file(chinese, english) else english
    with chosen_translator(arguments) as translator, listen(port) as listener:
        require_writable(output)
        people = read_cast(cast) if cast else None
        inputs = read_inputs(chinese, english, files.take_reading(arguments), english_column)
        models = Models(parse_recoverer(model), translator, threshold=threshold, device=device)
        with closing(Store(store_path(output))) as store:
            desk = open_desk(store, inputs, models, Saver(inputs, output, cast), people)
            serve(desk, listener, opens_browser=not no_browser)
