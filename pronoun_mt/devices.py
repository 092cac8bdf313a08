"""The `--device` setting, for torch and CTranslate2 alike."""

import re
from collections.abc import Callable

from pronoun_mt.errors import InputError, SetupError

DEVICE_PATTERN = re.compile(r"auto|cpu|cuda(?::(\d+))?")


def choose_gpu(device: str, count_gpus: Callable[[], int]) -> int | None:
    """The index of the GPU to use, or None for the CPU."""
    match = DEVICE_PATTERN.fullmatch(device)
    if match is None:
        raise InputError(f'unknown device "{device}"; use auto, cpu, cuda or cuda:N')
    if device == "cpu":
        return None
    index, count = int(match[1] or 0), count_gpus()
    if index < count:
        return index
    if device == "auto":
        return None
    found = f"only {count} CUDA GPU(s) can be seen" if count else "no CUDA GPU is available"
    raise SetupError(f"can't use device {device}: {found}; use --device cpu")
