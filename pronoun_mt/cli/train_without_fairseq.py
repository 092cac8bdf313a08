"""`pronoun-mt train it`, `train lm` and `train encoder`, which need no fairseq."""

from functools import partial
from pathlib import Path

import click

from pronoun_mt.cli import options
from pronoun_mt.cli.base_model import base_model


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=options.PATH, metavar="CORPUS...")
@options.output_folder
@click.option("--verbnet", type=options.PATH, help="VerbNet's class files: a folder or an archive.")
@click.option(
    "--exclude-doc-ids",
    type=options.PATH,
    multiple=True,
    metavar="IDS",
    help="Leave out the talks that this file names, one a line. May be repeated.",
)
@click.option(
    "--previous-label/--no-previous-label",
    default=False,
    show_default=True,
    help='Use the label of the "it" before, in the same sentence.',
)
@click.option(
    "--encoder",
    "base",
    metavar="NAME",
    help="Build on this RoBERTa, on the hub or in a folder, and not on the paper's features.",
)
@base_model
@options.device
@options.provenance
def it(
    corpora: tuple[Path, ...],
    output: Path,
    verbnet: Path | None,
    exclude_doc_ids: tuple[Path, ...],
    previous_label: bool,
    base: str | None,
    device: str,
    **details: str,
) -> None:
    """Train the "it" classifier.

    A CORPUS is ParCorFull or GUM (a folder or an archive), QA-It's .tsv, or label-it's .jsonl.
    """
    from pronoun_mt.documents.reading import read_texts
    from pronoun_mt.it_function.training import fit_features, train_it

    excluded = {line.strip() for path in exclude_doc_ids for line in read_texts(path)}
    if base is None:
        features = partial(fit_features, verbnet=verbnet, previous_label=previous_label)
        train_it(corpora, excluded, features, output, details)
        return
    if verbnet or previous_label:
        raise click.UsageError("--verbnet and --previous-label are features that --encoder lacks")
    from pronoun_mt.it_function.encoder_training import fit_encoder

    encoder = partial(
        fit_encoder, base=base, device=device, checkpoints=options.usual_checkpoints(output)
    )
    train_it(corpora, excluded, encoder, output, details)


@click.command()
@click.argument("data", type=options.PATH)
@options.output_folder
@click.option("--order", type=click.IntRange(2, 6), default=6, show_default=True)
@click.option(
    "--prune",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Drop n-grams that occur at most N times, for a smaller model.",
)
@click.option("--it-model", metavar="BUNDLE", help='Add the labels of this "it" classifier.')
@click.option("--target-only", is_flag=True, help="The task's baseline, which sees no English.")
@options.provenance
def lm(
    data: Path,
    output: Path,
    order: int,
    prune: int,
    it_model: str | None,
    target_only: bool,
    **details: str,
) -> None:
    """Train the source-aware n-gram model on DATA, a folder of train*.data and valid*.data."""
    if it_model and target_only:
        raise click.UsageError("--target-only sees no English, so it can't use --it-model")
    from pronoun_mt.it_function.labelling import load_it_model
    from pronoun_mt.prediction.ngram_training import NgramOptions, train_ngram

    classifier = load_it_model(it_model) if it_model else None
    train_ngram(data, output, NgramOptions(order, prune, target_only, classifier), details)


@click.command()
@click.argument("data", type=options.PATH)
@options.output_folder
@click.option(
    "--encoder",
    "base",
    default="FacebookAI/xlm-roberta-base",
    show_default=True,
    metavar="NAME",
    help="An XLM-R, on the hub or in a folder.",
)
@click.option(
    "--combine-with",
    "partner",
    default="en-fr",
    show_default=True,
    metavar="BUNDLE",
    help="The model from `train prediction` that it joins.",
)
@click.option(
    "--slots",
    type=options.POSITIVE,
    default=24_000,
    show_default=True,
    help="How many to train on. Each train file gives an equal share.",
)
@base_model
@options.device
@options.provenance
def encoder(
    data: Path, output: Path, base: str, partner: str, slots: int, device: str, **details: str
) -> None:
    """Add a pretrained encoder to a pronoun predictor. DATA has train*.data and valid*.data.

    The same command again resumes, from the output's name plus .checkpoints.
    """
    from pronoun_mt.prediction.encoder_training import EncoderOptions, train_encoder

    settings = EncoderOptions(base, partner, slots, options.usual_checkpoints(output), device)
    train_encoder(data, output, settings, details)
