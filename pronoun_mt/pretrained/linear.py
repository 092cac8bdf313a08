"""A frozen linear layer with a low-rank adapter (LoRA), which multiplies in int8 on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_INT8_MAX = 126  # one short, since bf16 can round a product up
_TINY = 1e-12  # the scale of a row of zeros


class AdaptedLinear(nn.Module):
    """Only the adapter is trained and saved. With `rank` 0 there is none."""

    weight: Tensor  # [in, out], as floats or as int8
    scale: Tensor | None  # [out], for int8
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.register_buffer("weight", weight.T, persistent=False)
        self.register_buffer("scale", None, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        self.down = nn.Parameter(torch.randn(inputs, rank) * inputs**-0.5) if rank else None
        self.up = nn.Parameter(torch.zeros(rank, outputs)) if rank else None

    @torch.no_grad()
    def merge_adapter(self) -> None:
        """Faster to run, but nothing is left to train."""
        if self.down is not None and self.up is not None:
            self.weight = torch.addmm(self.weight, self.down, self.up)
            self.down = self.up = None

    def quantise(self) -> None:
        rows, scale = _quantised(self.weight.T)  # [out, in], [out, 1]
        self.weight, self.scale = rows.T.contiguous(), scale.flatten()

    def forward(self, x: Tensor) -> Tensor:
        """[tokens, in] → [tokens, out]"""
        if self.scale is None:
            y = functional.linear(x, self.weight.T, self.bias)
        else:
            y = _Int8Product.apply(x, self.weight, self.scale, self.bias)
        if self.down is None or self.up is None:
            return y
        low_rank = x @ self.down  # [tokens, rank]
        return y.addmm_(low_rank.to(y.dtype), self.up.to(y.dtype))


class _Int8Product(torch.autograd.Function):
    """Each token has a scale of its own, so no token changes another's rounding."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(weight, scale)
        product = _product(x, weight)
        return torch.addcmul(bias.to(x.dtype), product, scale.to(x.dtype), out=product)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        weight, scale = context.saved_tensors
        return _product(gradient * scale.to(gradient.dtype), weight.T), None, None, None


def _product(x: Tensor, weight: Tensor) -> Tensor:
    rows, row_scale = _quantised(x)
    exact = torch._int_mm(rows, weight)  # noqa: SLF001 (torch has no public int8 product)
    return exact.to(x.dtype).mul_(row_scale)


def _quantised(x: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True))  # [rows, 1]
    scale = largest.clamp_min(_TINY) / _INT8_MAX
    return (x * scale.reciprocal()).round_().to(torch.int8), scale
