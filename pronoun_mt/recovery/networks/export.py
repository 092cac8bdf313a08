"""A `dropped_pronoun_recovery` checkpoint → a bundle."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.checkpoints import Checkpoint
from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.recovery import formats

# For a checkpoint that has no tuned thresholds.
_UNTUNED_THRESHOLD = 0.2
_TRANSLATION_CAUTION = 2


def export_recovery(checkpoint: Checkpoint, output: Path, details: Mapping[str, Any]) -> None:
    state = checkpoint.task_state
    threshold = state.get("threshold", _UNTUNED_THRESHOLD)
    cautious = max(threshold, min(_TRANSLATION_CAUTION * threshold, 0.5))
    settings = {
        "architecture": state.get("architecture", "ndpr"),
        "network": state["network"],
        "threshold": threshold,
        "translation_threshold": state.get("translation_threshold", cautious),
        "calibration": state.get("calibration"),
    }
    manifest = {**details, "labels": state["labels"], "settings": settings}
    with create_folder(output, formats.MODEL_KIND, manifest) as folder:
        (folder / formats.WEIGHTS).write_bytes(checkpoint.network_weights())
        if state["vocabulary"]:  # an encoder has its base's
            vocabulary = json.dumps(state["vocabulary"], ensure_ascii=False)
            (folder / formats.VOCABULARY).write_text(vocabulary, encoding="utf-8")
