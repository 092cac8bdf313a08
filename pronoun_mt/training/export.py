"""A checkpoint of any of our tasks → a bundle."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.checkpoints import Checkpoint, average_checkpoints
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.export import export_prediction
from pronoun_mt.recovery.networks.export import export_recovery
from pronoun_mt.training.presets import PREDICTION, RECOVERY, TRANSLATION
from pronoun_mt.translation.export import export_translation

logger = logging.getLogger(__name__)

_EXPORTERS: dict[str, Callable[[Checkpoint, Path, dict[str, Any]], None]] = {
    RECOVERY.task: export_recovery,
    TRANSLATION.task: export_translation,
    PREDICTION.task: export_prediction,
}


def export_checkpoint(
    path: Path, output: Path, licence: str, training_data: str, others: Sequence[Path] = ()
) -> None:
    checkpoint = average_checkpoints([path, *others])
    if checkpoint.task not in _EXPORTERS:
        raise InputError(
            f"{path} was trained with --task {checkpoint.task}; "
            f"export takes {', '.join(_EXPORTERS)}"
        )
    details = {"licence": licence, "training_data": training_data, "updates": checkpoint.updates}
    _EXPORTERS[checkpoint.task](checkpoint, output, details)
    logger.info("wrote %s, from update %d", output, checkpoint.updates)
