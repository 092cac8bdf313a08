"""A CTranslate2 folder, with its SentencePiece models inside."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sentencepiece

from pronoun_mt.devices import choose_ctranslate_gpu
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.backends.languages import language_of
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence

_END = "</s>"


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = os.path.exists(Path(option, "model.bin"))
    return model_files.ModelOnDisk(Path(option).absolute(), _open) if is_ours else None


def _open(folder: Path, device: str) -> TranslationBackend:
    return BySentence(CTranslateModel(folder, device))


def open_engine(folder: Path, device: str) -> Any:
    import ctranslate2

    gpu = choose_ctranslate_gpu(device)
    return ctranslate2.Translator(
        str(folder), "cpu" if gpu is None else "cuda", device_index=gpu or 0, compute_type="auto"
    )


class CTranslateModel:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, folder: Path, device: str) -> None:
        source, target = (model_files.sentencepiece_model(folder, s) for s in ("source", "target"))
        if source is None or target is None:
            raise InputError(
                f"{folder} has no manifest.json, and no SentencePiece model to use it as a "
                "CTranslate2 folder; copy source.spm and target.spm into it"
            )
        with model_files.loading(folder):
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_file=str(x)) for x in (source, target)
            )
            self._engine = open_engine(folder, device)
            self._language = language_of(_vocabulary(folder))
            config = folder / "config.json"
            settings = json.loads(config.read_bytes()) if config.exists() else {}
            # fairseq's converter has the engine end the source, and Hugging Face's doesn't.
            self._end = [] if settings.get("add_source_eos", not self._language.source) else [_END]

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        pieces = self._source.encode([line.recovered for line in sentences], out_type=str)
        sources = list(map(self._with_language, pieces))
        outputs = model_files.search(self._engine, sources, self._language.target)
        return list(map(self._target.decode, outputs))

    def _with_language(self, pieces: list[str]) -> list[str]:
        code = [self._language.source] if self._language.source else []
        if self._language.follows_source:
            return [*pieces, *self._end, *code]
        return [*code, *pieces, *self._end]


def _vocabulary(folder: Path) -> set[str]:
    """CTranslate2 writes it as JSON now, and used to write a token on each line."""
    tokens: set[str] = set()
    for path in folder.glob("*_vocabulary.json"):
        tokens.update(json.loads(path.read_bytes()))
    for path in folder.glob("*_vocabulary.txt"):
        tokens.update(path.read_text("utf-8").splitlines())
    return tokens
