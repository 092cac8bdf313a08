"""Which kinds of number a device is fast with."""

import torch


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Without these instructions bf16 is emulated, and slower than fp32.
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def has_fast_int8() -> bool:
    """On a CPU. Without AVX-512 VNNI, torch multiplies int8 matrices in a plain loop."""
    has_vnni = getattr(torch.cpu, "_is_vnni_supported", bool)
    return bool(has_vnni()) and bool(torch.backends.mkldnn.is_available())
