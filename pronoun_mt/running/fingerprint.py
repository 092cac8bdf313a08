"""A digest of a job, which changes when its settings or its models do."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pronoun_mt.bundles.folders import BUILT_IN, built_in_names, sha256
from pronoun_mt.recovery import formats as recovery
from pronoun_mt.running.job import Job
from pronoun_mt.translation import formats as translation
from pronoun_mt.translation.specs import command_of
from pronoun_mt.version import __version__


def fingerprint(job: Job) -> str:
    models = job.models
    files: list[Path] = []
    if models.recover:
        files += _files(models.model or recovery.DEFAULT_MODEL)
    if models.translate:
        files += _files(models.translator or translation.DEFAULT_MODEL)
    # These change where and how long it runs, and not what it writes.
    settings = replace(job, models=replace(models, device="", timeout=0))
    return hashlib.sha256(
        repr((__version__, settings, list(map(sha256, files)))).encode()
    ).hexdigest()


def _files(model: str | Path) -> Iterator[Path]:
    if model in built_in_names():
        paths = sorted((BUILT_IN / model).iterdir())
    elif command := command_of(model):
        paths = [
            Path(shutil.which(command[0]) or ""),
            *(Path(x) for x in command[1:] if len(x) < 255),
        ]
    else:
        paths = sorted(Path(model).iterdir()) if Path(model).is_dir() else [Path(model)]
    return filter(Path.is_file, paths)
