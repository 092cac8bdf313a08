"""A `pronoun_aware_translation` checkpoint → an int8 CTranslate2 bundle.

CTranslate2's own converter needs fairseq and dictionary files. This needs only the checkpoint.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from ctranslate2.specs import TransformerSpec, common_spec

from pronoun_mt.bundles.checkpoints import Checkpoint
from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.errors import InputError
from pronoun_mt.translation.formats import (
    MODEL_KIND,
    READS_DOUBT,
    READS_SHIELDS,
    RECOVERY_THRESHOLD,
    SOURCE_MODEL,
    TARGET_MODEL,
)
from pronoun_mt.translation.weights import CROSS_ATTENTION, SELF_ATTENTION

_POSITIONS = 256
# A translator that knows which pronouns are doubtful gains from those too. From a sweep on dev.
_THRESHOLD_WITH_DOUBT = 0.2
_FIRST_POSITION = 2  # fairseq counts from after its padding index
_ACTIVATIONS = {"relu": common_spec.Activation.RELU, "gelu": common_spec.Activation.GELU}


class _Weights:
    """Hands each weight out once, so that any left over reveal an unsupported option."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.unused = {
            name: weight.float().numpy()
            for name, weight in checkpoint.weights.items()
            if not name.endswith(("version", "_float_tensor"))
        }

    def linear(self, spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([self.unused.pop(f"{name}.weight") for name in names])
        if f"{names[0]}.bias" in self.unused:
            spec.bias = np.concatenate([self.unused.pop(f"{name}.bias") for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.unused.pop(f"{name}.weight"), self.unused.pop(f"{name}.bias")

    def attention(self, spec: Any, name: str, fused: tuple[str, ...]) -> None:
        for linear, parts in zip(spec.linear, fused, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts.split()))
        self.norm(spec.layer_norm, f"{name}_layer_norm")


def export_translation(checkpoint: Checkpoint, output: Path, details: Mapping[str, Any]) -> None:
    spec = _convert(checkpoint)
    models = {n: checkpoint.task_state[n].numpy().tobytes() for n in (SOURCE_MODEL, TARGET_MODEL)}
    spec.register_source_vocabulary(_pieces(models[SOURCE_MODEL]))
    spec.register_target_vocabulary(_pieces(models[TARGET_MODEL]))
    spec.config.add_source_eos = True
    spec.config.decoder_start_token = "</s>"
    spec.validate()
    spec.optimize(quantization="int8")
    reads_doubt = checkpoint.task_state.get(READS_DOUBT, False)
    settings = {
        "backend": "ctranslate2",
        "beam_size": 4,
        "length_penalty": 1.0,
        READS_DOUBT: reads_doubt,
        READS_SHIELDS: checkpoint.task_state.get(READS_SHIELDS, False),
        RECOVERY_THRESHOLD: _THRESHOLD_WITH_DOUBT if reads_doubt else None,
        **details.get("settings", {}),
    }
    with create_folder(output, MODEL_KIND, {**details, "settings": settings}) as folder:
        spec.save(str(folder))
        for name, model in models.items():
            (folder / name).write_bytes(model)


def _convert(checkpoint: Checkpoint) -> TransformerSpec:
    options = checkpoint.model_options

    def refuse(cause: str) -> InputError:
        return InputError(f"can't export {checkpoint.path}: {cause}")

    if "encoder_attention_heads" not in options:
        raise refuse("only fairseq's transformer architectures are supported")
    for option in ("attention_heads", "normalize_before"):
        if options[f"encoder_{option}"] != options[f"decoder_{option}"]:
            raise refuse(f"the encoder and decoder must agree on {option}")
    if options["activation_fn"] not in _ACTIVATIONS:
        raise refuse(f"the activation must be one of {', '.join(_ACTIVATIONS)}")
    for option in ("no_token_positional_embeddings", "cross_self_attention", "no_cross_attention"):
        if options.get(option):
            raise refuse(f"{option} is not supported")
    spec = TransformerSpec.from_config(
        (options["encoder_layers"], options["decoder_layers"]),
        options["encoder_attention_heads"],
        pre_norm=options["encoder_normalize_before"],
        activation=_ACTIVATIONS[options["activation_fn"]],
    )
    weights = _Weights(checkpoint)
    try:
        _fill(spec.encoder, spec.encoder.embeddings[0], "encoder", weights, options)
        _fill(spec.decoder, spec.decoder.embeddings, "decoder", weights, options)
        weights.linear(spec.decoder.projection, "decoder.output_projection")
    except KeyError as error:
        raise refuse(f"it has no {error}") from error
    if weights.unused:
        raise refuse(f"{next(iter(weights.unused))} is not supported")
    return spec


def _fill(
    spec: Any, embeddings: Any, side: str, weights: _Weights, options: Mapping[str, Any]
) -> None:
    embeddings.weight = weights.unused.pop(f"{side}.embed_tokens.weight")
    spec.scale_embeddings = not options.get("no_scale_embedding")
    spec.position_encodings.encodings = _sinusoids(embeddings.weight.shape[1])
    if options[f"{side}_normalize_before"]:
        weights.norm(spec.layer_norm, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{side}.layers.{index}"
        weights.attention(layer.self_attention, f"{name}.self_attn", SELF_ATTENTION)
        if side == "decoder":
            weights.attention(layer.attention, f"{name}.encoder_attn", CROSS_ATTENTION)
        weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        weights.linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.linear(layer.ffn.linear_1, f"{name}.fc2")


def _sinusoids(width: int) -> np.ndarray:
    half = width // 2
    angles = np.outer(
        np.arange(_POSITIONS) + _FIRST_POSITION, 1e4 ** (-np.arange(half) / (half - 1))
    )
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def _pieces(model: bytes) -> list[str]:
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    return [processor.id_to_piece(index) for index in range(len(processor))]
