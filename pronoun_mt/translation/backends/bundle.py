"""Running a translation bundle with CTranslate2."""

import os
from collections.abc import Sequence
from pathlib import Path

import sentencepiece

from pronoun_mt.bundles.folders import MANIFEST, built_in_names, find_model, open_folder
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.backends.ctranslate import open_engine
from pronoun_mt.translation.candidates import Choice, choose
from pronoun_mt.translation.formats import (
    MODEL_KIND,
    PIECE_LENGTH,
    READS_DOUBT,
    READS_SHIELDS,
    RECOVERY_THRESHOLD,
    SOURCE_MODEL,
    TARGET_MODEL,
)
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence
from pronoun_mt.translation.shields.ways import FOR_BUNDLES, FOR_EARLY_BUNDLES
from pronoun_mt.translation.source import source_text, with_doubts

_BATCH_SIZE = 32
_MAX_TOKENS = 128
_WIDE_BEAM = 16
# Subtitles are short, and a model trained on them drops clauses from anything much longer.
_USUAL_PIECE_LENGTH = 24
# A small model can loop. Real speech repeats itself too, so only long repeats are barred.
_NO_REPEAT = 5


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = option in built_in_names() or os.path.exists(Path(option, MANIFEST))
    return model_files.ModelOnDisk(find_model(option), open_bundle) if is_ours else None


def open_bundle(folder: Path, device: str) -> TranslationBackend:
    model = BundleModel(folder, device)
    return BySentence(model, model.recovery_threshold, model.ways)


class BundleModel:
    def __init__(self, folder: Path, device: str) -> None:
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
            self.ways = FOR_BUNDLES if settings.get(READS_SHIELDS) else FOR_EARLY_BUNDLES
            self.piece_length = int(settings.get(PIECE_LENGTH, _USUAL_PIECE_LENGTH))
            self.recovery_threshold = float(settings.get(RECOVERY_THRESHOLD) or 0) or None
            self._engine = open_engine(bundle.path, device)

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        """The likeliest candidates that keep what they must, from a wider search if need be."""
        best = self._search(sentences, self.beam_size)
        faulty = [index for index, choice in enumerate(best) if choice.is_faulty]
        again = self._search([sentences[index] for index in faulty], _WIDE_BEAM)
        for index, choice in zip(faulty, again, strict=True):
            best[index] = max(best[index], choice)
        return [choice.english for choice in best]

    def _search(self, sentences: Sequence[Segment], beam_size: int) -> list[Choice]:
        sources = [tuple(self._pieces(sentence)) for sentence in sentences]
        distinct = list(dict.fromkeys(sources))
        results = self._engine.translate_batch(
            distinct,
            max_batch_size=_BATCH_SIZE,
            beam_size=beam_size,
            num_hypotheses=beam_size,
            return_scores=True,
            length_penalty=self._length_penalty,
            no_repeat_ngram_size=_NO_REPEAT,
            disable_unk=True,
            max_input_length=_MAX_TOKENS,
            max_decoding_length=_MAX_TOKENS,
        )
        found = dict(zip(distinct, results, strict=True))
        return [
            choose(sentence, map(self._target.decode, result.hypotheses), result.scores)
            for sentence, result in zip(sentences, map(found.__getitem__, sources), strict=True)
        ]

    def _pieces(self, sentence: Segment) -> list[str]:
        pieces: list[str] = self._source.encode(source_text(sentence), out_type=str)
        return with_doubts(pieces, sentence) if self._reads_doubt else pieces
