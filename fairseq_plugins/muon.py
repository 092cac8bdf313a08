"""Muon: momentum, made orthogonal, for hidden matrices, and Adam for everything else.

`torch.optim.Muon` can't stand in. It always works in bf16, which many CPUs only emulate, it takes
nothing but matrices, and stored checkpoints hold this optimiser's state.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II

from pronoun_mt.pretrained.arithmetic import has_fast_bf16

_MOMENTUM = 0.95
_ADAM_BETAS = (0.9, 0.98)
# A quintic that pushes every singular value towards one.
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5


@dataclass
class MuonConfig(FairseqDataclass):
    weight_decay: float = field(default=0.0, metadata={"help": "decoupled weight decay"})
    lr: list[float] = II("optimization.lr")


@register_optimizer("pronoun_mt_muon", dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    def __init__(self, cfg: MuonConfig, params: Iterable[torch.nn.Parameter]) -> None:
        super().__init__(cfg)
        self._optimizer = Muon(list(params), **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, float]:
        return {"lr": self.cfg.lr[0], "weight_decay": self.cfg.weight_decay}


class Muon(torch.optim.Optimizer):
    def __init__(self, params: list[torch.nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                if parameter.ndim > 1 and group["weight_decay"]:
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                # fairseq passes no names, but embeddings and output layers are far from square.
                if parameter.ndim == 2 and max(parameter.shape) <= 4 * min(parameter.shape):
                    by_shape[parameter.shape].append(parameter)
                else:
                    self._adam(parameter, group["lr"])
            for shape, matrices in by_shape.items():
                updates = _orthogonalise(torch.stack([self._nesterov(m) for m in matrices]))
                # This scale gives the size of an Adam update, so one learning rate serves both.
                for matrix, update in zip(matrices, updates, strict=True):
                    matrix.add_(update, alpha=-group["lr"] * 0.2 * max(shape) ** 0.5)

    def _nesterov(self, parameter: torch.Tensor) -> torch.Tensor:
        assert parameter.grad is not None
        state = self.state[parameter]
        if not state:
            state["momentum"] = torch.zeros_like(parameter)
        state["momentum"].lerp_(parameter.grad, 1 - _MOMENTUM)
        return parameter.grad.lerp(state["momentum"], _MOMENTUM)

    def _adam(self, parameter: torch.Tensor, lr: float) -> None:
        gradient, state = parameter.grad, self.state[parameter]
        if not state:
            state.update(
                step=0, mean=torch.zeros_like(parameter), square=torch.zeros_like(parameter)
            )
        state["step"] += 1
        first, second = _ADAM_BETAS
        state["mean"].lerp_(gradient, 1 - first)
        state["square"].mul_(second).addcmul_(gradient, gradient, value=1 - second)
        size = lr * (1 - second ** state["step"]) ** 0.5 / (1 - first ** state["step"])
        parameter.addcdiv_(state["mean"], state["square"].sqrt().add_(1e-9), value=-size)


def _orthogonalise(matrices: torch.Tensor) -> torch.Tensor:
    tall = matrices.size(1) > matrices.size(2)
    x = matrices.mT if tall else matrices  # [count, short side, long side]
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = (x.bfloat16() if has_fast_bf16(x.device) else x).contiguous()
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x
