"""Finding and reading the pretrained model that a bundle's adapters sit on."""

import hashlib
import json
import logging
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from pronoun_mt.errors import InputError, SetupError, require_extra
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.networks.encoder.bert import Pretrained
from pronoun_mt.recovery.networks.encoder.windows import MAX_TOKENS

logger = logging.getLogger(__name__)

_CONFIG, _TOKENS, _WEIGHTS = _FILES = ("config.json", "vocab.txt", "model.safetensors")
_USED = ("bert.embeddings.", "bert.encoder.", "cls.predictions.transform.", "cls.predictions.bias")


def load_base(name: str, folder: Path | None) -> Pretrained:
    """`name` is a model on the Hugging Face hub, or a folder. `folder` is read in its place."""
    folder = folder or (Path(name) if Path(name).is_dir() else _from_hub(name))
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise InputError(
            f"{folder} lacks {' and '.join(missing)}. "
            f"To fill it, run: {_fetch_command(name)} --local-dir {folder}"
        )
    try:
        return _read(folder)
    except (LookupError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(f"{folder} is damaged, or is not a BERT model: {error}") from error


def checksum_of(base: Pretrained) -> str:
    """Of the values and not of the files, so a copy that transformers saved again still matches."""
    digest = hashlib.sha256(json.dumps([base.heads, base.tokens]).encode())
    for name in sorted(base.weights):
        digest.update(name.encode())
        digest.update(base.weights[name].numpy().data)
    return digest.hexdigest()


def _read(folder: Path) -> Pretrained:
    config = json.loads((folder / _CONFIG).read_bytes())
    if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
        raise ValueError(f"it is {config['model_type']} with {config['hidden_act']}")
    if config["max_position_embeddings"] < MAX_TOKENS:
        raise ValueError(f"it reads fewer than {MAX_TOKENS} tokens")
    weights = {
        # Older files have TensorFlow's names for a layer norm's weights.
        name.replace(".gamma", ".weight").replace(".beta", ".bias"): weight.to(torch.float32)
        for name, weight in load_file(folder / _WEIGHTS).items()
        if name.startswith(_USED) and weight.is_floating_point()
    }
    if "cls.predictions.bias" not in weights:
        raise ValueError("it has no masked-word head")
    # Not splitlines(): the vocabulary has U+2028 as a token.
    tokens = (folder / _TOKENS).read_text("utf-8").removesuffix("\n").split("\n")
    return Pretrained(weights, config["num_hidden_layers"], config["num_attention_heads"], tokens)


def _from_hub(name: str) -> Path:
    """A cached copy is used as it is, with no request."""
    require_extra("huggingface_hub", "hf")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in _FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        logger.info("downloading %s from the Hugging Face hub", name)
        paths = [hf_hub_download(name, file) for file in _FILES]
    # The hub's client has changed its HTTP library, and its errors have no common base.
    except Exception as error:
        raise SetupError(
            f"the base model {name} isn't cached, and can't be downloaded "
            f"({type(error).__name__}). Where there is a network, run: {_fetch_command(name)}\n"
            f"Or name a folder that holds those files, with --base-model DIR or "
            f"{formats.BASE_VARIABLE}."
        ) from error
    return Path(paths[0]).parent


def _fetch_command(name: str) -> str:
    return f"hf download {name} {' '.join(_FILES)}"
