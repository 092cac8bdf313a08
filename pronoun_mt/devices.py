"""The `--device` setting, for torch and CTranslate2 alike."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from pronoun_mt.errors import InputError, SetupError

if TYPE_CHECKING:
    import torch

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


def send(tensor: "torch.Tensor", device: "torch.device") -> "torch.Tensor":
    """From pinned memory, a copy to a GPU doesn't make the CPU wait."""
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def mixed_precision(device: "torch.device") -> AbstractContextManager[Any]:
    """fp16 on a GPU with tensor cores. On a CPU, bf16 would make results depend on the batch."""
    import torch

    has_fp16 = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7
    return torch.autocast("cuda", torch.float16) if has_fp16 else nullcontext()
