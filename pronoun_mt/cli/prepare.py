"""`pronoun-mt prepare`"""

import gc
from pathlib import Path
from typing import Any

import click

from pronoun_mt.cli import files, options

_PAIR = (options.PATH, options.PATH)


def _file(name: str, description: str) -> options.Decorator:
    return click.option(name, type=options.PATH, metavar="FILE", help=description)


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
    help="A file with its pronouns tagged, in any format that `recover` reads. May be repeated.",
)
@click.option(
    "--unlabelled",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="Chinese whose written pronouns, and any tags, teach a pretrained encoder who is meant "
    "but not where. May be repeated.",
)
@click.option(
    "--soft-labelled",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="JSONL from a larger model, whose probabilities a small one learns. May be repeated.",
)
@click.option(
    "--valid",
    type=options.PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="A tagged file that chooses the checkpoint and the threshold. May be repeated.",
)
@click.option("--vocabulary-size", type=click.IntRange(min=4), default=24_000, show_default=True)
@options.output_folder
@files.reading_options
def recovery(
    parallel: tuple[tuple[Path, Path], ...],
    labelled: tuple[Path, ...],
    unlabelled: tuple[Path, ...],
    soft_labelled: tuple[Path, ...],
    valid: tuple[Path, ...],
    vocabulary_size: int,
    output: Path,
    **reading: Any,
) -> None:
    """Label dropped pronouns, for `train recovery`."""
    if not (parallel or labelled or soft_labelled):
        raise click.UsageError("give --parallel, --labelled or --soft-labelled")
    from pronoun_mt.recovery.labels.preparation import Sources, prepare_recovery

    sources = Sources(parallel, labelled, unlabelled, soft_labelled)
    prepare_recovery(sources, valid, output, vocabulary_size, files.take_reading(reading))


@prepare.command()
@click.option(
    "--parallel",
    type=_PAIR,
    multiple=True,
    metavar="ZH EN",
    help="Chinese with its pronouns (tagged or JSONL), and English. May be repeated.",
)
@click.option("--valid", type=_PAIR, metavar="ZH EN", help="The same, for validation.")
@click.option("--source-vocabulary-size", type=options.POSITIVE, default=6_000, show_default=True)
@click.option("--target-vocabulary-size", type=options.POSITIVE, default=4_000, show_default=True)
@click.option(
    "--vocabulary-from",
    metavar="BUNDLE",
    help="Keep this translator's vocabularies, to train it further.",
)
@_file("--test", "Chinese text to recover, for fairseq-generate with your own model.")
@_file("--reference", "The English of --test, if you have it.")
@_file("--source-dictionary", "Your model's dict.zh.txt.")
@_file("--target-dictionary", "Your model's dict.en.txt.")
@_file("--sentencepiece", "Your model's. Leave it out if the text is tokenised already.")
@_file("--target-sentencepiece", "If the English has a model of its own.")
@options.recovery_model
@options.threshold
@options.device
@options.output_folder
def translation(
    parallel: tuple[tuple[Path, Path], ...],
    valid: tuple[Path, Path] | None,
    source_vocabulary_size: int,
    target_vocabulary_size: int,
    vocabulary_from: str | None,
    output: Path,
    model: str | None,
    threshold: float | None,
    device: str,
    **own: Path | None,
) -> None:
    """Encode a corpus for `train translation`, or recover --test for fairseq-generate."""
    source, target = own["source_dictionary"], own["target_dictionary"]
    if parallel and valid and not any([*own.values(), model, threshold]):
        from pronoun_mt.translation.preparation import prepare_translation

        sizes = source_vocabulary_size, target_vocabulary_size
        prepare_translation(parallel, valid, output, vocabulary_from or sizes)
    elif own["test"] and source and target and not any([parallel, valid, vocabulary_from]):
        from pronoun_mt.recovery.specs import parse_recoverer
        from pronoun_mt.running.engine import Models
        from pronoun_mt.training.generation_data import Side, prepare_generation

        prepare_generation(
            Side(own["test"], source, own["sentencepiece"]),
            Side(own["reference"], target, own["target_sentencepiece"] or own["sentencepiece"]),
            Models(
                parse_recoverer(model), threshold=threshold, device=device, for_translation=True
            ),
            output,
        )
    else:
        raise click.UsageError(
            "give either --parallel and --valid, "
            "or --test, --source-dictionary and --target-dictionary"
        )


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


@prepare.command("test-set")
@click.argument("chinese", type=options.PATH)
@click.argument("english", type=options.PATH)
@options.output_file
def test_set(chinese: Path, english: Path, output: Path | None) -> None:
    """Tag a test set's dropped pronouns from its reference, for `score translation --source`.

    The files match line by line. The labels are automatic, and each is marked so: <我>_Auto.
    """
    from pronoun_mt.documents.writing import write_lines
    from pronoun_mt.recovery.labels.references import tag_from_reference

    write_lines(output, tag_from_reference(chinese, english))
