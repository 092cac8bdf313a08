"""bf16 mixed precision, on a CPU or a GPU. fairseq's own `--bf16` assumes a TPU."""

from contextlib import nullcontext
from typing import Any

import torch
from fairseq.tasks import FairseqTask
from torch.nn.attention import SDPBackend, sdpa_kernel

from pronoun_mt.recovery.networks.arithmetic import has_fast_bf16


class MixedPrecisionTask(FairseqTask):
    def train_step(self, sample: Any, model: torch.nn.Module, *args: Any, **kwargs: Any) -> Any:
        device = next(model.parameters()).device
        # With --fp16, fairseq handles precision itself.
        is_fp32 = next(model.parameters()).dtype == torch.float32
        if not is_fp32 or not has_fast_bf16(device):
            return super().train_step(sample, model, *args, **kwargs)
        # On a CPU and short sentences, the fused attention kernel takes a quarter of the step.
        attention = sdpa_kernel(SDPBackend.MATH) if device.type == "cpu" else nullcontext()
        with torch.autocast(device.type, torch.bfloat16), attention:
            return super().train_step(sample, model, *args, **kwargs)
