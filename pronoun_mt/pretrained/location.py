"""Where a base model's files are: on the hub, in its cache, or in a folder. It imports no torch."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt.errors import InputError, SetupError, require_extra

logger = logging.getLogger(__name__)

BASE_VARIABLE = "PRONOUN_MT_BASE_MODEL"  # a folder that holds a model's pretrained encoder


def given_base_folder() -> Path | None:
    """The folder that the user has put in place of the hub, if any."""
    folder = os.environ.get(BASE_VARIABLE)
    return Path(folder).absolute() if folder else None


def find_base(name: str, folder: Path | None, files: Sequence[str]) -> Path:
    """`name` is a model on the Hugging Face hub, or a folder. `folder` is read in its place."""
    folder = folder or (Path(name) if Path(name).is_dir() else _from_hub(name, files))
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise InputError(
            f"{folder} lacks {' and '.join(missing)}. "
            f"To fill it, run: {_fetch_command(name, files)} --local-dir {folder}"
        )
    return folder


def _from_hub(name: str, files: Sequence[str]) -> Path:
    """A cached copy is used as it is, with no request."""
    require_extra("huggingface_hub", "hf")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in files]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        logger.info("downloading %s from the Hugging Face hub", name)
        paths = [hf_hub_download(name, file) for file in files]
    # The hub's client has changed its HTTP library, and its errors have no common base.
    except Exception as error:
        raise SetupError(
            f"the base model {name} isn't cached, and can't be downloaded "
            f"({type(error).__name__}). Where there is a network, run: "
            f"{_fetch_command(name, files)}\n"
            f"Or name a folder that holds those files, with --base-model DIR or {BASE_VARIABLE}."
        ) from error
    return Path(paths[0]).parent


def _fetch_command(name: str, files: Sequence[str]) -> str:
    return f"hf download {name} {' '.join(files)}"
