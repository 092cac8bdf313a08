"""Parallel text → SentencePiece models and token ids for `pronoun_aware_translation`."""

import io
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sentencepiece

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.bundles.ragged import Ragged, save_ragged
from pronoun_mt.corpus.parallel import Pair, is_plausible, read_parallel
from pronoun_mt.documents.segment import Segment
from pronoun_mt.errors import InputError
from pronoun_mt.translation.casing import Truecaser
from pronoun_mt.translation.formats import DATA_KIND, SOURCE_MODEL, TARGET_MODEL
from pronoun_mt.translation.source import MARKS, SENTENCE_MARKS, source_text
from pronoun_mt.translation.verbatim import PLACEHOLDERS, conceal_pair

logger = logging.getLogger(__name__)


# Subtitles seldom end in punctuation and users' text often does, so some lines borrow it.
_BORROWED_PUNCTUATION = 0.4
_CHINESE_MARK = {".": "。", "?": "?", "!": "!"}
_VOCABULARY_SAMPLE = 400_000
_ENCODING_BATCH = 50_000


def prepare_translation(
    train: Sequence[tuple[Path, Path]],
    valid: tuple[Path, Path],
    output: Path,
    source_vocabulary: int,
    target_vocabulary: int,
) -> None:
    check_replaceable(output, DATA_KIND)
    splits = {"valid": _usable([valid]), "train": _usable(train)}
    rng = random.Random(0)
    sample = rng.sample(splits["train"], min(len(splits["train"]), _VOCABULARY_SAMPLE))
    truecase = Truecaser(pair.english for pair in splits["train"])
    logger.info("learning vocabularies for %d pairs", len(splits["train"]))
    models = {
        SOURCE_MODEL: _learn_pieces(
            [source_text(Segment(pair.chinese.text)) for pair in sample],
            source_vocabulary,
            user_defined_symbols=[*MARKS.values(), *SENTENCE_MARKS, *PLACEHOLDERS],
            add_dummy_prefix=False,
        ),
        TARGET_MODEL: _learn_pieces(
            [truecase(pair.english) for pair in sample],
            target_vocabulary,
            user_defined_symbols=[space + mark for mark in PLACEHOLDERS for space in ("▁", "")],
        ),
    }
    details = {"pairs": {split: len(pairs) for split, pairs in splits.items()}}
    with create_folder(output, DATA_KIND, details) as folder:
        for name, model in models.items():
            (folder / name).write_bytes(model)
        for split, pairs in splits.items():
            raw, filled, target = [], [], []
            for pair in pairs:
                text = source_text(Segment(pair.chinese.text))
                borrows = split == "train" and rng.random() < _BORROWED_PUNCTUATION
                mark = _missing_mark(text, pair.english) if borrows else ""
                raw.append(text + mark)
                filled.append(
                    source_text(pair.chinese) + mark if pair.chinese.pronouns else raw[-1]
                )
                target.append(truecase(pair.english))
            columns = {
                "raw": _encode(models[SOURCE_MODEL], raw),
                "filled": _encode(models[SOURCE_MODEL], filled),
                "target": _encode(models[TARGET_MODEL], target),
            }
            save_ragged(columns, folder / f"{split}.safetensors")


def _usable(files: Sequence[tuple[Path, Path]]) -> list[Pair]:
    pairs = [
        Pair(*conceal_pair(pair.chinese, pair.english.replace("’", "'")))
        for pair in read_parallel(files)
        if is_plausible(pair)
    ]
    if not pairs:
        raise InputError(f"{files[0][0]} and {files[0][1]} hold no Chinese–English pairs")
    return pairs


def _missing_mark(chinese: str, english: str) -> str:
    if not chinese[-1:].isalnum() or english.endswith(".."):
        return ""
    return _CHINESE_MARK.get(english[-1], "")


def _learn_pieces(lines: list[str], size: int, **options: Any) -> bytes:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.9998,
            split_digits=True,
            minloglevel=2,
            # fairseq's order, so that a piece's id is its index in the dictionary.
            bos_id=0,
            pad_id=1,
            eos_id=2,
            unk_id=3,
            **options,
        )
    except (RuntimeError, ValueError) as error:
        raise InputError(f"can't learn a vocabulary of {size} pieces: {error}") from error
    return model.getvalue()


def _encode(model: bytes, lines: list[str]) -> Ragged:
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model)
    return Ragged.of(
        ids
        for start in range(0, len(lines), _ENCODING_BATCH)
        for ids in pieces.encode(lines[start : start + _ENCODING_BATCH], add_eos=True)
    )
