"""Running a translation bundle with CTranslate2."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import sentencepiece

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.devices import choose_gpu
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.formats import (
    DEFAULT_MODEL,
    MODEL_KIND,
    READS_DOUBT,
    RECOVERY_THRESHOLD,
    SOURCE_MODEL,
    TARGET_MODEL,
)
from pronoun_mt.translation.shields.verbatim import VERBATIM, conceal, reveal
from pronoun_mt.translation.source import source_text, with_doubts

_BATCH_SIZE = 32
_MAX_TOKENS = 128
# A small model can loop. Real speech repeats itself too, so only long repeats are barred.
_NO_REPEAT = 5


class BundleBackend:
    # Subtitles are short, and a model trained on them drops clauses from anything much longer.
    piece_length = 24

    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        gpu = choose_gpu(device, ctranslate2.get_cuda_device_count)
        bundle = open_model(model or DEFAULT_MODEL, MODEL_KIND)
        with bundle.reading():
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_proto=bundle.file(name).read_bytes())
                for name in (SOURCE_MODEL, TARGET_MODEL)
            )
            self._beam_size = int(bundle.manifest["settings"]["beam_size"])
            self._length_penalty = float(bundle.manifest["settings"]["length_penalty"])
            self._reads_doubt = bool(bundle.manifest["settings"].get(READS_DOUBT))
            self.recovery_threshold = float(
                bundle.manifest["settings"].get(RECOVERY_THRESHOLD) or 0
            )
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
            beam_size=self._beam_size,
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
