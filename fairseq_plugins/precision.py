"""Mixed precision on a CPU. fairseq's own `--bf16` assumes a TPU."""

from typing import Any

import torch
from fairseq.tasks import FairseqTask
from torch.nn.attention import SDPBackend, sdpa_kernel


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Without these instructions bf16 is emulated, and slower than fp32.
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


class MixedPrecisionTask(FairseqTask):
    def train_step(self, sample: Any, model: torch.nn.Module, *args: Any, **kwargs: Any) -> Any:
        device = next(model.parameters()).device
        if device.type != "cpu" or not has_fast_bf16(device):
            return super().train_step(sample, model, *args, **kwargs)
        # On short sentences the fused bf16 attention kernel takes a quarter of the whole step.
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            return super().train_step(sample, model, *args, **kwargs)
