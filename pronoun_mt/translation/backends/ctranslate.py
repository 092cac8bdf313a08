"""A CTranslate2 folder, with its SentencePiece models inside."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import sentencepiece

from pronoun_mt.devices import choose_ctranslate_gpu
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence

_END = "</s>"


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = os.path.exists(Path(option, "model.bin"))
    return model_files.ModelOnDisk(Path(option).absolute(), _open) if is_ours else None


def _open(folder: Path, device: str) -> TranslationBackend:
    return BySentence(CTranslateModel(folder, device))


class CTranslateModel:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, folder: Path, device: str) -> None:
        import ctranslate2

        gpu = choose_ctranslate_gpu(device)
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
            self._engine = ctranslate2.Translator(
                str(folder),
                "cpu" if gpu is None else "cuda",
                device_index=gpu or 0,
                compute_type="auto",
            )
            config = folder / "config.json"
            settings = json.loads(config.read_bytes()) if config.exists() else {}
            # fairseq's converter has the engine end the source, and Hugging Face's doesn't.
            self._end = [] if settings.get("add_source_eos", True) else [_END]
            vocabulary = folder / "shared_vocabulary.json"
            tokens = set(json.loads(vocabulary.read_bytes())) if vocabulary.exists() else set()
            self._codes = model_files.language_codes(tokens) or ()

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        pieces = self._source.encode([line.recovered for line in sentences], out_type=str)
        prefix = list(self._codes[1:])
        results = self._engine.translate_batch(
            [[*self._codes[:1], *tokens, *self._end] for tokens in pieces],
            target_prefix=[prefix] * len(pieces) if prefix else None,
            max_batch_size=model_files.BATCH_SIZE,
            beam_size=model_files.BEAM_SIZE,
            max_decoding_length=model_files.MAX_TOKENS,
        )
        return [self._target.decode(result.hypotheses[0][len(prefix) :]) for result in results]
