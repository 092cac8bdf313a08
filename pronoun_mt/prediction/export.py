"""A `pronoun_prediction` checkpoint → a bundle, alone or with an n-gram model."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.checkpoints import Checkpoint
from pronoun_mt.bundles.folders import Folder, create_folder, open_model
from pronoun_mt.errors import InputError, require_kenlm
from pronoun_mt.it_function.labelling import it_model_in
from pronoun_mt.prediction import formats
from pronoun_mt.prediction.classes import FRENCH

# Until they are tuned on validation files.
_DEFAULT_WEIGHTS = {"prior_weight": 0.75, "ngram_weight": 0.15}


def export_prediction(
    checkpoint: Checkpoint, output: Path, details: Mapping[str, Any], ngram: Folder | None = None
) -> None:
    state = checkpoint.task_state
    styles = {
        style: {"class_counts": counts, **_DEFAULT_WEIGHTS}
        for style, counts in state["class_counts"].items()
    }
    settings = {"network": state["network"], "styles": styles}
    manifest = {**details, "labels": FRENCH, "settings": settings}
    with create_folder(output, formats.MODEL_KIND, manifest) as folder:
        (folder / formats.WEIGHTS).write_bytes(checkpoint.network_weights())
        (folder / formats.LEXICON).write_text(state["lexicon"], encoding="utf-8")
        if ngram is not None:
            settings["ngram"] = ngram.manifest["settings"]["ngram"]
            for name in map(formats.arpa_name, styles):
                shutil.copyfile(ngram.file(name), folder / name)
            if settings["ngram"]["it_labels"]:
                settings |= it_model_in(ngram, "cpu").save(folder)


def open_ngram(model: str, styles: set[str]) -> Folder:
    """A bundle from `train lm` that a network for these styles can be combined with."""
    require_kenlm()
    bundle = open_model(model, formats.MODEL_KIND)
    with bundle.reading():
        settings = bundle.manifest["settings"]
        if "ngram" not in settings or any("fillers" in s for s in settings["styles"].values()):
            raise InputError(
                f"{model} holds no source-aware n-gram model; make one with `train lm`"
            )
        if missing := styles - set(settings["styles"]):
            raise InputError(f"{model} has no model of {missing.pop()} French")
    return bundle
