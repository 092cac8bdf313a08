"""Running a translation bundle with CTranslate2."""

import os
from collections.abc import Sequence
from pathlib import Path

import sentencepiece

from pronoun_mt.bundles.folders import MANIFEST, built_in_names, find_model, open_folder
from pronoun_mt.devices import choose_ctranslate_gpu
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.formats import (
    MODEL_KIND,
    READS_DOUBT,
    RECOVERY_THRESHOLD,
    SOURCE_MODEL,
    TARGET_MODEL,
)
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence
from pronoun_mt.translation.shields.verbatim import VERBATIM, conceal, reveal
from pronoun_mt.translation.source import source_text, with_doubts

_BATCH_SIZE = 32
_MAX_TOKENS = 128
# A small model can loop. Real speech repeats itself too, so only long repeats are barred.
_NO_REPEAT = 5


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = option in built_in_names() or os.path.exists(Path(option, MANIFEST))
    return model_files.ModelOnDisk(find_model(option), open_bundle) if is_ours else None


def open_bundle(folder: Path, device: str) -> TranslationBackend:
    model = BundleModel(folder, device)
    return BySentence(model, model.recovery_threshold)


class BundleModel:
    # Subtitles are short, and a model trained on them drops clauses from anything much longer.
    piece_length = 24

    def __init__(self, folder: Path, device: str) -> None:
        import ctranslate2

        gpu = choose_ctranslate_gpu(device)
        bundle = open_folder(folder, MODEL_KIND)
        with bundle.reading():
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_proto=bundle.file(name).read_bytes())
                for name in (SOURCE_MODEL, TARGET_MODEL)
            )
            settings = bundle.manifest["settings"]
            self.beam_size = int(settings["beam_size"])
            self._length_penalty = float(settings["length_penalty"])
            self._reads_doubt = bool(settings.get(READS_DOUBT))
            self.recovery_threshold = float(settings.get(RECOVERY_THRESHOLD) or 0) or None
            self._engine = ctranslate2.Translator(
                str(bundle.path),
                device="cpu" if gpu is None else "cuda",
                device_index=gpu or 0,
                compute_type="auto",
            )

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        concealed = [conceal(sentence, VERBATIM) for sentence in sentences]
        results = self._engine.translate_batch(
            [self._pieces(sentence) for sentence, _ in concealed],
            max_batch_size=_BATCH_SIZE,
            beam_size=self.beam_size,
            length_penalty=self._length_penalty,
            no_repeat_ngram_size=_NO_REPEAT,
            disable_unk=True,
            max_input_length=_MAX_TOKENS,
            max_decoding_length=_MAX_TOKENS,
        )
        return [
            reveal(self._target.decode(result.hypotheses[0]), originals)
            for result, (_, originals) in zip(results, concealed, strict=True)
        ]

    def _pieces(self, sentence: Segment) -> list[str]:
        pieces: list[str] = self._source.encode(source_text(sentence), out_type=str)
        return with_doubts(pieces, sentence) if self._reads_doubt else pieces
