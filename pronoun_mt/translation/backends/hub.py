"""A model on the Hugging Face hub, by name. It is converted to int8 CTranslate2 once."""

import json
import logging
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pronoun_mt.bundles.folders import MANIFEST, create_folder, open_folder, sha256
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.backends.cache import cache_folder
from pronoun_mt.translation.backends.ctranslate import open_engine
from pronoun_mt.translation.backends.huggingface import Tokenizer
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence

logger = logging.getLogger(__name__)

_KIND = "hub-translation"
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/\w[\w.-]{0,95}(?<!\.pt)(?<!\.py)(?<!\.sh)", re.ASCII)
_SMALL_FILES = ["*.json", "*.spm", "*.model", "vocab.txt", "merges.txt"]
# The second are pickles, which transformers reads with torch's restricted loader.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_name = isinstance(option, str) and _NAME.fullmatch(option) and not os.path.exists(option)
    return HubModel(str(option)) if is_name else None


@dataclass(frozen=True)
class HubModel(TranslatorSpec):
    name: str

    def load(self, device: str) -> TranslationBackend:
        return BySentence(_Converted(open_folder(self._converted(), _KIND).path, device))

    def fingerprint(self) -> str:
        return sha256(self._converted() / MANIFEST)

    def _converted(self) -> Path:
        """A model that was converted before is used as it is, with no request."""
        require_extra("transformers", "hf")
        from filelock import FileLock

        folder = cache_folder("models") / self.name.replace("/", "--")
        with FileLock(f"{folder}.lock"):  # workers start together
            if not (folder / MANIFEST).exists():
                _convert(self.name, _download(self.name), folder)
        return folder


def _download(name: str) -> Path:
    logger.info("downloading %s from the Hugging Face hub", name)
    folder = _fetch(name, ["config.json"])
    with model_files.loading(Path(name)):
        config = json.loads((folder / "config.json").read_bytes())
    if not config.get("is_encoder_decoder"):
        raise InputError(
            f"{name} is not a translation model. To use a chat model, serve it, "
            "and give --translator the endpoint"
        )
    for weights in _WEIGHTS:
        if any((folder := _fetch(name, [*_SMALL_FILES, weights])).glob(weights)):
            return folder
    raise InputError(f"{name} has no weights that transformers can read")


def _fetch(name: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
    # The hub's client has changed its HTTP library, and its errors have no common base.
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(
            f"{name} is neither a folder nor a command, and can't be had from the Hugging Face "
            f"hub: {cause}"
        ) from error


def _convert(name: str, source: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    logger.info("converting it to int8, once, in %s", folder)
    tokenizer = Tokenizer(source)
    details = {"name": name, "revision": source.name}
    with (
        model_files.loading(Path(name)),
        create_folder(folder, _KIND, details) as staging,
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        TransformersConverter(str(source)).convert(scratch, quantization="int8", force=True)
        tokenizer.pieces.save_pretrained(staging)
        for file in Path(scratch).iterdir():
            file.replace(staging / file.name)


class _Converted:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, folder: Path, device: str) -> None:
        self._tokenizer = Tokenizer(folder)
        with model_files.loading(folder):
            self._engine = open_engine(folder, device)

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        pieces, start = self._tokenizer.pieces, self._tokenizer.language.target
        ids = pieces([self._tokenizer.text(line) for line in sentences])["input_ids"]
        outputs = model_files.search(
            self._engine, list(map(pieces.convert_ids_to_tokens, ids)), start
        )
        return [
            pieces.decode(pieces.convert_tokens_to_ids(tokens), skip_special_tokens=True)
            for tokens in outputs
        ]
