"""`pronoun-mt prepare`"""

import gc
from pathlib import Path

import click

from pronoun_mt.cli import options

_PAIR = (options.PATH, options.PATH)


@click.group()
def prepare() -> None:
    """Turn a corpus into training data."""
    # A corpus is millions of small objects with no cycles; rescanning them only wastes time.
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    click.get_current_context().call_on_close(lambda: gc.set_threshold(*thresholds))


@prepare.command()
@click.option(
    "--parallel",
    type=_PAIR,
    multiple=True,
    metavar="ZH EN",
    help="Chinese and English, line by line, to project labels from. May be repeated.",
)
@click.option(
    "--labelled",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="Tagged text or JSONL to train on as it is. May be repeated.",
)
@click.option(
    "--valid",
    type=options.PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="Tagged text or JSONL that chooses the checkpoint and the threshold. May be repeated.",
)
@click.option("--vocabulary-size", type=click.IntRange(min=4), default=24_000, show_default=True)
@options.output_folder
def recovery(
    parallel: tuple[tuple[Path, Path], ...],
    labelled: tuple[Path, ...],
    valid: tuple[Path, ...],
    vocabulary_size: int,
    output: Path,
) -> None:
    """Label dropped pronouns, for `train recovery`."""
    if not parallel and not labelled:
        raise click.UsageError("give --parallel, --labelled or both")
    from pronoun_mt.recovery.preparation import prepare_recovery

    prepare_recovery(parallel, labelled, valid, output, vocabulary_size)


@prepare.command()
@click.option(
    "--parallel",
    type=_PAIR,
    multiple=True,
    required=True,
    metavar="ZH EN",
    help="Chinese with its pronouns (tagged or JSONL), and English. May be repeated.",
)
@click.option(
    "--valid", type=_PAIR, required=True, metavar="ZH EN", help="The same, for validation."
)
@click.option("--source-vocabulary-size", type=options.POSITIVE, default=6_000, show_default=True)
@click.option("--target-vocabulary-size", type=options.POSITIVE, default=4_000, show_default=True)
@options.output_folder
def translation(
    parallel: tuple[tuple[Path, Path], ...],
    valid: tuple[Path, Path],
    source_vocabulary_size: int,
    target_vocabulary_size: int,
    output: Path,
) -> None:
    """Learn vocabularies and encode a corpus, for `train translation`."""
    from pronoun_mt.translation.preparation import prepare_translation

    prepare_translation(parallel, valid, output, source_vocabulary_size, target_vocabulary_size)


@prepare.command()
@click.option(
    "--parallel",
    type=_PAIR,
    multiple=True,
    required=True,
    metavar="EN FR",
    help="English and French, line by line, with blank lines between documents. May be repeated.",
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    required=True,
    metavar="PREFIX",
    help="Writes PREFIX.data (inflected), PREFIX.lemma.data and PREFIX.doc-ids.",
)
def prediction(parallel: tuple[tuple[Path, Path], ...], output: Path) -> None:
    """Make WMT16 task files, for `train lm` and `train prediction`."""
    from pronoun_mt.prediction.preparation import prepare_prediction

    prepare_prediction(parallel, output)
