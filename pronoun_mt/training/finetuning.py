"""`train --finetune-from`: further training of a bundle."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt.bundles.folders import Folder, open_folder, open_model
from pronoun_mt.documents.files import Reading
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.labels.preparation import Sources, prepare_recovery
from pronoun_mt.recovery.networks.encoder.spec import parse_encoder_bundle
from pronoun_mt.training.export import export_checkpoint
from pronoun_mt.training.fairseq_train import Run, fairseq_train
from pronoun_mt.training.presets import ENCODER_FINETUNING, FINETUNING, TRANSLATION_FINETUNING
from pronoun_mt.translation import formats as translation
from pronoun_mt.translation.weights import MODEL_FILE, read_network

_ANY_SIZE = 1_000_000


def finetune_recovery(
    base: str,
    data: Path,
    reading: Reading,
    run: Run,
    output: Path,
    licence: str,
    training_data: str,
) -> None:
    require_extra("fairseq", "train")
    bundle = open_model(base, formats.MODEL_KIND)
    with tempfile.TemporaryDirectory() as scratch:
        options: Sequence[str] = ["--finetune-from-bundle", str(bundle.path.resolve())]
        if not data.is_dir():
            prepare_recovery(
                Sources(labelled=[data]), [], Path(scratch, "data"), _ANY_SIZE, reading
            )
            data = Path(scratch, "data")
            # With nothing held out, the last checkpoint is kept, and so is the bundle's threshold.
            # Upstream fairseq loads a validation set even so.
            options = [*options, "--disable-validation", "--valid-subset", "train"]
        run = run._replace(
            checkpoints=run.checkpoints or Path(scratch, "checkpoints"),
            overrides=[*options, *run.overrides],
        )
        preset = ENCODER_FINETUNING if parse_encoder_bundle(base) else FINETUNING
        best = fairseq_train(preset, data, run, bundle.checksums(formats.WEIGHTS))
        _export(best, output, licence, training_data, bundle)


def finetune_translation(
    base: str, data: Path, run: Run, output: Path, licence: str, training_data: str
) -> None:
    bundle = open_model(base, translation.MODEL_KIND)
    vocabularies = translation.SOURCE_MODEL, translation.TARGET_MODEL
    prepared = open_folder(data, translation.DATA_KIND)
    if prepared.checksums(*vocabularies) != bundle.checksums(*vocabularies):
        raise InputError(
            f"{data} has other vocabularies than {base}; prepare it with --vocabulary-from {base}"
        )
    options = ["--finetune-from-bundle", str(bundle.path.resolve()), *read_network(bundle).options]
    run = run._replace(overrides=[*options, *run.overrides])
    best = fairseq_train(TRANSLATION_FINETUNING, data, run, bundle.checksums(MODEL_FILE))
    _export(best, output, licence, training_data, bundle)


def _export(best: Path, output: Path, licence: str, training_data: str, base: Folder) -> None:
    # A model stays bound by the terms of the one that it came from.
    if licence == "unstated":
        licence = base.manifest.get("licence", licence)
    export_checkpoint(best, output, licence, f"{training_data}; fine-tuned from {base.path.name}")
