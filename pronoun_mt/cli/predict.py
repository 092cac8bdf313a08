"""`pronoun-mt predict`"""

from pathlib import Path

import click

from pronoun_mt.cli import options


@click.command()
@options.input_file
@options.output_file
@click.option("--doc-ids", type=options.PATH, metavar="IDS", help="Each line's document.")
@options.prediction_model
@click.option(
    "--prior-weight",
    type=click.FloatRange(0, 2),
    help="How much of the class prior to divide out. 0 suits accuracy; the default, macro recall.",
)
@options.device
def predict(
    file: Path,
    output: Path | None,
    doc_ids: Path | None,
    model: str | None,
    prior_weight: float | None,
    device: str,
) -> None:
    """Write a submission for an English–French WMT16 pronoun-prediction file."""
    from pronoun_mt.documents.writing import write_lines
    from pronoun_mt.prediction.predictor import Predictor
    from pronoun_mt.prediction.task_files import read_sentences

    sentences = list(read_sentences(file, doc_ids))
    write_lines(output, map(" ".join, Predictor(model, device).predict(sentences, prior_weight)))
