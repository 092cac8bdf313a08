"""From what the user gave `--translator` to a backend."""

import os
import shlex
import shutil
from pathlib import Path

from pronoun_mt.bundles.folders import MANIFEST, built_in_names
from pronoun_mt.errors import InputError
from pronoun_mt.translation.backends.command import TIMEOUT, CommandBackend
from pronoun_mt.translation.formats import DEFAULT_MODEL
from pronoun_mt.translation.sentences import Backend

_CHECKPOINT_SUFFIXES = (".pt", ".pth", ".ckpt")


def load_backend(
    translator: str | Path | None = None, device: str = "auto", timeout: float = TIMEOUT
) -> Backend:
    """Each backend is imported only when it is wanted, as some take seconds."""
    translator = translator or DEFAULT_MODEL
    if command := command_of(translator):
        return CommandBackend(command, timeout)
    path = Path(translator)
    if translator not in built_in_names() and not (path / MANIFEST).exists():
        if path.is_file():
            from pronoun_mt.translation.backends.fairseq_checkpoint import load_fairseq

            return load_fairseq(path, device)
        if (path / "model.bin").exists():
            from pronoun_mt.translation.backends.ctranslate import CTranslateBackend

            return CTranslateBackend(path, device)
        if (path / "config.json").exists():
            from pronoun_mt.translation.backends.huggingface import HuggingFaceBackend

            return HuggingFaceBackend(path, device)
        if not path.exists():
            raise InputError(
                f"{translator} is neither a folder nor a built-in model ({DEFAULT_MODEL}), "
                "nor a checkpoint or a command that can be run"
            )
    from pronoun_mt.translation.backends.bundle import BundleBackend

    return BundleBackend(translator, device)


def command_of(translator: str | Path) -> list[str] | None:
    name = str(translator)
    if translator in built_in_names() or os.path.isdir(name):  # noqa: PTH112 (Path fails on long names)
        return None
    if os.path.isfile(name):  # noqa: PTH113
        is_program = os.access(name, os.X_OK) and not name.lower().endswith(_CHECKPOINT_SUFFIXES)
        return [str(Path(name).absolute())] if is_program else None
    try:
        words = shlex.split(name)
    except ValueError as error:
        raise InputError(f"can't read the command {name}: {error}") from None
    return words if words and shutil.which(words[0]) else None
