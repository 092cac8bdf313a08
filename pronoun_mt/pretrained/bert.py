"""BERT, with frozen weights and adapters in its upper layers.

B, T and d are a batch's windows, their tokens, and the width of a state.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pronoun_mt.pretrained.linear import AdaptedLinear

MAX_TOKENS = 512
POSITIONS = "bert.embeddings.position_embeddings.weight"


class Pretrained(NamedTuple):
    """A masked language model of the BERT family, under transformers' names for BERT."""

    weights: Mapping[str, Tensor]
    layers: int
    heads: int
    tokens: list[str]
    norm_epsilon: float = 1e-12
    tokeniser: Any = None  # RoBERTa's, from the tokenizers library

    def linear(self, *names: str, rank: int) -> AdaptedLinear:
        """Several layers that read the same input become one."""
        weight = torch.cat([self.weights[f"{name}.weight"] for name in names])
        bias = torch.cat([self.weights[f"{name}.bias"] for name in names])
        return AdaptedLinear(weight, bias, rank)


class FrozenNorm(nn.Module):
    gain: Tensor
    bias: Tensor

    def __init__(self, base: Pretrained, name: str) -> None:
        super().__init__()
        self.epsilon = base.norm_epsilon
        self.register_buffer("gain", base.weights[f"{name}.weight"], persistent=False)
        self.register_buffer("bias", base.weights[f"{name}.bias"], persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.gain.shape, self.gain, self.bias, self.epsilon)


class Embeddings(nn.Module):
    words: Tensor
    positions: Tensor

    def __init__(self, base: Pretrained) -> None:
        super().__init__()
        words, positions, types = (
            base.weights[f"bert.embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        self.register_buffer("words", words, persistent=False)
        self.register_buffer("positions", positions + types[0], persistent=False)
        self.norm = FrozenNorm(base, "bert.embeddings.LayerNorm")

    def forward(self, tokens: Tensor) -> Tensor:
        """[B, T] → [B, T, d]"""
        states: Tensor = self.norm(self.words[tokens] + self.positions[: tokens.size(1)])
        return states


class Layer(nn.Module):
    def __init__(self, base: Pretrained, index: int, rank: int) -> None:
        super().__init__()
        name = f"bert.encoder.layer.{index}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        self.heads = base.heads
        self.project = base.linear(*projections, rank=rank)
        self.merge = base.linear(f"{name}.attention.output.dense", rank=rank)
        self.attention_norm = FrozenNorm(base, f"{name}.attention.output.LayerNorm")
        self.widen = base.linear(f"{name}.intermediate.dense", rank=rank)
        self.narrow = base.linear(f"{name}.output.dense", rank=rank)
        self.output_norm = FrozenNorm(base, f"{name}.output.LayerNorm")
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, visible: Tensor | None) -> Tensor:
        """`states` is [B, T, d]. `visible`, [B, 1, 1, T], hides the padding, if there is any."""
        query, key, value = self._by_head(states)
        read = _attention(query, key, visible) @ value  # [B, heads, T, d / heads]
        read = read.transpose(1, 2).reshape(-1, states.size(2))  # [B × T, d]
        x = states.flatten(0, 1)  # [B × T, d]
        x = self.attention_norm(x + self.dropout(self.merge(read)))
        wide = functional.gelu(self.widen(x))  # [B × T, 4d]
        out: Tensor = self.output_norm(x + self.dropout(self.narrow(wide)))
        return out.view_as(states)

    def attention(self, states: Tensor) -> Tensor:
        """The mean of the heads' weights, [B, T, T], for windows that have no padding."""
        query, key, _ = self._by_head(states)
        return _attention(query, key, None).mean(1)

    def _by_head(self, states: Tensor) -> tuple[Tensor, ...]:
        """Queries, keys and values, each [B, heads, T, d / heads]."""
        projected: Tensor = self.project(states.flatten(0, 1))  # [B × T, 3d]
        parts = projected.view(*states.shape[:2], 3, self.heads, -1)
        return parts.permute(2, 0, 3, 1, 4).contiguous().unbind(0)


def _attention(query: Tensor, key: Tensor, visible: Tensor | None) -> Tensor:
    """Written out, since torch's fused kernel takes twice as long on a CPU."""
    scores: Tensor = (query * query.size(3) ** -0.5) @ key.mT  # [B, heads, T, T]
    if visible is not None:
        scores += torch.where(visible, 0, -torch.inf).to(scores.dtype)
    return scores.softmax(3)
