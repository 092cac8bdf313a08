"""A translation bundle's network, back in fairseq's terms, so that it can be trained further."""

import io
import struct
from typing import NamedTuple

import numpy as np

from pronoun_mt.bundles.folders import Folder

MODEL_FILE = "model.bin"
_DTYPES = ("float32", "int8", "int16", "int32", "float16")  # in CTranslate2's order
_ACTIVATIONS = {0: "relu", 3: "gelu"}
# The projections that CTranslate2 fuses into each of its matrices.
SELF_ATTENTION, CROSS_ATTENTION = ("q k v", "out"), ("q", "k v", "out")


class Network(NamedTuple):
    options: list[str]  # for fairseq-train
    weights: dict[str, np.ndarray]


def read_network(bundle: Folder) -> Network:
    with bundle.reading():
        variables = _read_variables(bundle.file(MODEL_FILE).read_bytes())
        options = ["--activation-fn", _ACTIVATIONS[int(variables["encoder/activation"])]]
        modules = {"decoder/projection": ["decoder.output_projection"]}
        for side, embeddings in (("encoder", "embeddings_0"), ("decoder", "embeddings")):
            layers = sum(
                name.startswith(side) and name.endswith("ffn/linear_0/weight") for name in variables
            )
            inner, width = variables[f"{side}/layer_0/ffn/linear_0/weight"].shape
            sizes = {
                "layers": layers,
                "embed-dim": width,
                "ffn-embed-dim": inner,
                "attention-heads": int(variables[f"{side}/num_heads"]),
            }
            options += (f"--{side}-{name}={size}" for name, size in sizes.items())
            modules[f"{side}/{embeddings}"] = [f"{side}.embed_tokens"]
            modules |= _modules(side, layers)
        return Network(options, _rename(variables, modules))


def _modules(side: str, layers: int) -> dict[str, list[str]]:
    """CTranslate2's scopes, each with the fairseq modules that it holds."""
    modules = {f"{side}/layer_norm": [f"{side}.layer_norm"]}
    attentions: list[tuple[str, str, tuple[str, ...]]] = [
        ("self_attention", "self_attn", SELF_ATTENTION),
        *[("attention", "encoder_attn", CROSS_ATTENTION)] * (side == "decoder"),
    ]
    for index in range(layers):
        scope, name = f"{side}/layer_{index}", f"{side}.layers.{index}"
        modules[f"{scope}/ffn/layer_norm"] = [f"{name}.final_layer_norm"]
        modules |= {f"{scope}/ffn/linear_{n}": [f"{name}.fc{n + 1}"] for n in range(2)}
        for theirs, ours, fused in attentions:
            modules[f"{scope}/{theirs}/layer_norm"] = [f"{name}.{ours}_layer_norm"]
            for n, parts in enumerate(fused):
                names = [f"{name}.{ours}.{part}_proj" for part in parts.split()]
                modules[f"{scope}/{theirs}/linear_{n}"] = names
    return modules


def _rename(
    variables: dict[str, np.ndarray], modules: dict[str, list[str]]
) -> dict[str, np.ndarray]:
    kinds = {"weight": "weight", "bias": "bias", "gamma": "weight", "beta": "bias"}
    weights = {}
    for name, value in variables.items():
        scope, _, kind = name.rpartition("/")
        if scope in modules and kind in kinds:
            parts = np.split(value.astype(np.float32), len(modules[scope]))
            for module, part in zip(modules[scope], parts, strict=True):
                weights[f"{module}.{kinds[kind]}"] = part
    return weights


def _read_variables(model: bytes) -> dict[str, np.ndarray]:
    """CTranslate2 writes this format, but has no call that reads the weights back."""
    stream = io.BytesIO(model)

    def number(code: str) -> int:
        return int.from_bytes(stream.read(struct.calcsize(code)), "little")

    def text() -> str:
        return stream.read(number("H"))[:-1].decode()

    number("I"), text(), number("I")  # the format's version, the architecture and its revision
    variables = {}
    for _ in range(number("I")):
        name, shape = text(), [number("I") for _ in range(number("B"))]
        dtype = _DTYPES[number("B")]
        variables[name] = np.frombuffer(stream.read(number("I")), dtype).reshape(shape)
    for name in [name for name in variables if f"{name}_scale" in variables]:
        variables[name] = variables[name] / variables[f"{name}_scale"][:, None]
    aliases = [(text(), text()) for _ in range(number("I"))]
    return variables | {alias: variables[name] for alias, name in aliases}
