"""bf16 mixed precision, on a CPU or a GPU. fairseq's own `--bf16` assumes a TPU."""

from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
from fairseq.optim.amp_optimizer import AMPOptimizer
from fairseq.tasks import FairseqTask
from torch.nn.attention import SDPBackend, sdpa_kernel

from pronoun_mt.pretrained.arithmetic import has_fast_bf16


class MixedPrecisionTask(FairseqTask):
    def train_step(
        self,
        sample: Any,
        model: torch.nn.Module,
        criterion: Any,
        optimizer: Any,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        weight = next(model.parameters())
        # With --fp16 or --amp, fairseq handles precision itself.
        is_ours = weight.dtype == torch.float32 and not isinstance(optimizer, AMPOptimizer)
        if is_ours and has_fast_bf16(weight.device):
            criterion = partial(_in_bf16, criterion, weight.device)
        return super().train_step(sample, model, criterion, optimizer, *args, **kwargs)


def _in_bf16(criterion: Any, device: torch.device, *args: Any) -> Any:
    """fairseq calls the criterion in a block that turns CUDA's autocast off. Ours goes inside."""
    # On a CPU and short sentences, the fused attention kernel takes a quarter of the step.
    attention = sdpa_kernel(SDPBackend.MATH) if device.type == "cpu" else nullcontext()
    with torch.autocast(device.type, torch.bfloat16), attention:
        return criterion(*args)
