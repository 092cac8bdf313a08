"""What this machine has for pronoun-mt, and the cure for what it lacks. It uses no network."""

import importlib.metadata
import importlib.util
import os
import platform
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pronoun_mt.bundles.folders import (
    BUILT_IN,
    MANIFEST,
    built_in_names,
    open_folder,
    read_manifest,
)
from pronoun_mt.devices import choose_ctranslate_gpu, count_gpus
from pronoun_mt.errors import (
    FRENCH_PARSER,
    FRENCH_PARSER_CURE,
    KENLM_CURE,
    PronounMTError,
    extra_cure,
)
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.translation.backends.cache import cache_folder
from pronoun_mt.version import __version__

_CORE = ("torch", "ctranslate2", "numpy", "sacrebleu")
# Each extra's modules.
_EXTRAS = {
    "hf": ("transformers", "huggingface_hub"),
    "llm": ("openai",),
    "prepare": ("eflomal", "simplemma"),
    "train": ("fairseq",),
    "it": ("spacy", "sklearn"),
    "ray": ("ray",),
}
_REINSTALL = "install pronoun-mt again"


class Finding(NamedTuple):
    subject: str
    state: Literal["ok", "absent", "problem"]  # what is optional is only absent
    detail: str  # for the last two, the cure


def examine() -> Iterator[Finding]:
    yield Finding("pronoun-mt", "ok", f"{__version__}, on Python {platform.python_version()}")
    for name in _CORE:
        is_there = _has(name)
        detail = importlib.metadata.version(name) if is_there else _REINSTALL
        yield Finding(name, "ok" if is_there else "problem", detail)
    if all(map(_has, _CORE)):
        yield from _devices()
    yield from _optional_parts()
    for name in built_in_names():
        yield from _built_in(name)
    for manifest in sorted(cache_folder("models").glob(f"*/{MANIFEST}")):
        name = manifest.parent.name.replace("--", "/")
        yield Finding(name, "ok", f"converted, in {manifest.parent}")


def _has(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def _devices() -> Iterator[Finding]:
    gpus = count_gpus()
    if not gpus:
        yield Finding("GPU", "absent", f"no CUDA driver or card; {os.cpu_count()} CPU cores")
        return
    import torch

    if torch.cuda.is_available():
        names = map(torch.cuda.get_device_name, range(torch.cuda.device_count()))
        yield Finding("GPU, for torch", "ok", ", ".join(names))
    else:
        cure = "install a build of torch for the driver's CUDA version"
        yield Finding("GPU, for torch", "problem", f"the driver has {gpus}, and torch none: {cure}")
    try:
        choose_ctranslate_gpu("cuda")
        yield Finding("GPU, for CTranslate2", "ok", "cuBLAS 12 loads")
    except PronounMTError as error:
        cure = "or install CUDA 12's cuBLAS on the library path"
        yield Finding("GPU, for CTranslate2", "problem", f"{error}, {cure}")


def _optional_parts() -> Iterator[Finding]:
    parts = {f"[{extra}]": (modules, extra_cure(extra)) for extra, modules in _EXTRAS.items()}
    parts["kenlm"] = ("kenlm",), KENLM_CURE
    parts["spaCy's English"] = ("en_core_web_sm",), "Run: python -m spacy download en_core_web_sm"
    parts["spaCy's French"] = ("spacy", FRENCH_PARSER), FRENCH_PARSER_CURE
    for subject, (modules, cure) in parts.items():
        if all(map(_has, modules)):
            yield Finding(subject, "ok", ", ".join(modules))
        else:
            yield Finding(subject, "absent", cure)


def _built_in(name: str) -> Iterator[Finding]:
    try:
        manifest = open_folder(BUILT_IN / name, read_manifest(BUILT_IN / name)["kind"]).manifest
    except PronounMTError as error:
        yield Finding(name, "problem", f"{error}; {_REINSTALL}")
        return
    yield Finding(name, "ok", "built in")
    match manifest.get("settings"):
        case (
            {"network": {"base": str(base)}}
            | {"encoder": {"base": str(base)}}
            | {"it_encoder": {"base": str(base)}}
        ):
            yield _base(base)


def _base(name: str) -> Finding:
    if folder := given_base_folder():
        is_there = (folder / "model.safetensors").is_file()
        return Finding(name, "ok" if is_there else "problem", f"{folder} is named as its folder")
    if _has("huggingface_hub"):
        from huggingface_hub import try_to_load_from_cache

        if isinstance(try_to_load_from_cache(name, "model.safetensors"), str):
            return Finding(name, "ok", "cached")
    return Finding(name, "absent", "it downloads on first use, with the [hf] extra")
