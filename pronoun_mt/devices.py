"""The `--device` setting, for torch and CTranslate2 alike."""

import ctypes
import logging
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from pronoun_mt.errors import InputError, SetupError

if TYPE_CHECKING:
    import torch

logger = logging.getLogger(__name__)

DEVICE_PATTERN = re.compile(r"auto|cpu|cuda(?::(\d+))?")


def choose_gpu(device: str, count_visible: Callable[[], int]) -> int | None:
    """The index of the GPU to use, or None for the CPU."""
    match = DEVICE_PATTERN.fullmatch(device)
    if match is None:
        raise InputError(f'unknown device "{device}"; use auto, cpu, cuda or cuda:N')
    if device == "cpu":
        return None
    index, count = int(match[1] or 0), count_visible()
    if index < count:
        return index
    if device == "auto":
        return None
    found = f"only {count} CUDA GPU(s) can be seen" if count else "no CUDA GPU is available"
    raise SetupError(f"can't use device {device}: {found}; use --device cpu")


def choose_ctranslate_gpu(device: str) -> int | None:
    """CTranslate2 sees a GPU through the driver alone, and crashes later if cuBLAS is missing."""
    import ctranslate2

    gpu = choose_gpu(device, ctranslate2.get_cuda_device_count)
    if gpu is None:
        return None
    library = "cublas64_12.dll" if os.name == "nt" else "libcublas.so.12"
    try:
        ctypes.CDLL(library, winmode=0)  # on Windows, look along PATH as CTranslate2 does
    except OSError:
        cause = f"CTranslate2 needs CUDA 12's cuBLAS, and {library} can't be loaded"
        if device != "auto":
            raise SetupError(f"can't use device {device}: {cause}; use --device cpu") from None
        logger.warning("translating on the CPU: %s", cause)
        return None
    return gpu


def count_gpus() -> int:
    """Asks the driver, since importing torch only to count would take seconds."""
    count = ctypes.c_int(0)
    with suppress(OSError):  # no driver
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        if driver.cuInit(0) == 0:
            driver.cuDeviceGetCount(ctypes.byref(count))
    return count.value


def showing_only(gpu: int) -> dict[str, str]:
    """The environment in which a process sees one of our GPUs, as its first."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return {"CUDA_VISIBLE_DEVICES": visible.split(",")[gpu] if visible else str(gpu)}


def send(tensor: "torch.Tensor", device: "torch.device") -> "torch.Tensor":
    """From pinned memory, a copy to a GPU doesn't make the CPU wait."""
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def mixed_precision(device: "torch.device") -> AbstractContextManager[Any]:
    """fp16 on a GPU with tensor cores. On a CPU, bf16 would make results depend on the batch."""
    import torch

    has_fp16 = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7
    return torch.autocast("cuda", torch.float16) if has_fp16 else nullcontext()
