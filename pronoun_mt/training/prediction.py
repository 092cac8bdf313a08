"""`train prediction`: encode the task files, train, export, and tune."""

import tempfile
from pathlib import Path

from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.errors import require_extra
from pronoun_mt.prediction.encoding import encode_task_files
from pronoun_mt.prediction.export import export_prediction, open_ngram
from pronoun_mt.prediction.task_data import style_of_file, task_files
from pronoun_mt.prediction.tuning import read_validation, tune
from pronoun_mt.training.fairseq_train import Run, fairseq_train
from pronoun_mt.training.presets import PREDICTION


def train_prediction(
    data: Path,
    output: Path,
    run: Run,
    details: dict[str, str],
    combine_with: str | None,
) -> None:
    require_extra("fairseq", "train")
    styles = set(map(style_of_file, task_files(data, "train")))
    ngram = open_ngram(combine_with, styles) if combine_with else None
    validation = read_validation(data)
    assert run.checkpoints is not None
    run.checkpoints.mkdir(parents=True, exist_ok=True)
    encoded = encode_task_files(data, run.checkpoints / "data").path
    best = load_checkpoint(fairseq_train(PREDICTION, encoded, run))
    with tempfile.TemporaryDirectory() as scratch:
        untuned = Path(scratch, "bundle")
        export_prediction(best, untuned, {**details, "updates": best.updates}, ngram)
        tune(untuned, validation, output)
