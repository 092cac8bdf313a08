"""Reading the pretrained model that a bundle's adapters sit on."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.pretrained.bert import MAX_TOKENS, POSITIONS, Pretrained
from pronoun_mt.pretrained.location import find_base

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_BERT_TOKENS, _ROBERTA_TOKENS = "vocab.txt", "tokenizer.json"
_USED = ("bert.embeddings.", "bert.encoder.", "cls.predictions.transform.", "cls.predictions.bias")
_BERT_NAMES = {
    # Older files have TensorFlow's names for a layer norm's weights.
    ".gamma": ".weight",
    ".beta": ".bias",
    "roberta.": "bert.",
    "lm_head.dense": "cls.predictions.transform.dense",
    "lm_head.layer_norm": "cls.predictions.transform.LayerNorm",
    "lm_head.bias": "cls.predictions.bias",
}


def load_base(name: str, folder: Path | None) -> Pretrained:
    """A BERT. `name` is on the Hugging Face hub, or a folder. `folder` is read in its place."""
    return _load(find_base(name, folder, (_CONFIG, _BERT_TOKENS, _WEIGHTS)), _read_bert, "BERT")


def load_roberta(name: str, folder: Path | None) -> Pretrained:
    """The same for a RoBERTa or an XLM-R, which comes with its tokeniser."""
    require_extra("tokenizers", "hf")
    folder = find_base(name, folder, (_CONFIG, _ROBERTA_TOKENS, _WEIGHTS))
    return _load(folder, _read_roberta, "RoBERTa")


def checksum_of(base: Pretrained) -> str:
    """Of the values and not of the files, so a copy that transformers saved again still matches."""
    digest = hashlib.sha256(json.dumps([base.heads, base.tokens]).encode())
    for name in sorted(base.weights):
        digest.update(name.encode())
        digest.update(base.weights[name].numpy().data)
    return digest.hexdigest()


def require_same(
    base: Pretrained, checksum: str, name: str, folder: Path | None, bundle: str | Path
) -> None:
    if checksum_of(base) != checksum:
        raise InputError(
            f"{folder or 'the copy that was found'} is not the {name} that "
            f"{bundle} was trained on: its weights or its vocabulary differ"
        )


def _load(folder: Path, read: Callable[[Path], Pretrained], family: str) -> Pretrained:
    try:
        return read(folder)
    except (LookupError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(f"{folder} is damaged, or is not a {family} model: {error}") from error


def _read_bert(folder: Path) -> Pretrained:
    config = _config(folder, "bert")
    # Not splitlines(): the vocabulary has U+2028 as a token.
    tokens = (folder / _BERT_TOKENS).read_text("utf-8").removesuffix("\n").split("\n")
    sizes = config["num_hidden_layers"], config["num_attention_heads"]
    return Pretrained(_weights(folder), *sizes, tokens)


def _read_roberta(folder: Path) -> Pretrained:
    from tokenizers import Tokenizer

    config, weights = _config(folder, "roberta", "xlm-roberta"), _weights(folder)
    # It counts positions from one past its padding's id.
    weights[POSITIONS] = weights[POSITIONS][config["pad_token_id"] + 1 :]
    try:
        tokeniser = Tokenizer.from_file(str(folder / _ROBERTA_TOKENS))
    except Exception as error:  # it raises nothing narrower
        raise ValueError(error) from error
    tokeniser.no_padding()
    tokeniser.no_truncation()
    tokens = [tokeniser.id_to_token(index) or "" for index in range(tokeniser.get_vocab_size())]
    sizes = config["num_hidden_layers"], config["num_attention_heads"]
    return Pretrained(weights, *sizes, tokens, config["layer_norm_eps"], tokeniser)


def _config(folder: Path, *model_types: str) -> Any:
    config = json.loads((folder / _CONFIG).read_bytes())
    if config["model_type"] not in model_types or config["hidden_act"] != "gelu":
        raise ValueError(f"it is {config['model_type']} with {config['hidden_act']}")
    if config["max_position_embeddings"] < MAX_TOKENS:
        raise ValueError(f"it reads fewer than {MAX_TOKENS} tokens")
    return config


def _weights(folder: Path) -> dict[str, Tensor]:
    weights = {}
    for name, weight in load_file(folder / _WEIGHTS).items():
        for theirs, ours in _BERT_NAMES.items():
            name = name.replace(theirs, ours)
        if name.startswith(_USED) and weight.is_floating_point():
            weights[name] = weight.to(torch.float32)
    if "cls.predictions.bias" not in weights:
        raise ValueError("it has no masked-word head")
    return weights
