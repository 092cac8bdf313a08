"""Parallel text → SentencePiece models and token ids for `pronoun_aware_translation`."""

import io
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sentencepiece

from pronoun_mt.bundles.folders import check_replaceable, create_folder, open_model
from pronoun_mt.bundles.ragged import Ragged, save_ragged
from pronoun_mt.corpus.parallel import Pair, is_plausible, read_parallel
from pronoun_mt.errors import InputError
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.casing import Truecaser
from pronoun_mt.translation.formats import (
    DATA_KIND,
    MODEL_KIND,
    READS_DOUBT,
    READS_SHIELDS,
    SOURCE_MODEL,
    TARGET_MODEL,
)
from pronoun_mt.translation.shields.training import conceal_pair
from pronoun_mt.translation.shields.verbatim import PLACEHOLDERS
from pronoun_mt.translation.source import (
    MARKS,
    SENTENCE_MARKS,
    is_doubtful,
    source_text,
    with_doubts,
)

logger = logging.getLogger(__name__)


# Subtitles seldom end in punctuation and users' text often does, so some lines borrow it.
_BORROWED_PUNCTUATION = 0.4
_CHINESE_MARK = {".": "。", "?": "?", "!": "!"}
_VOCABULARY_SAMPLE = 400_000


def prepare_translation(
    train: Sequence[tuple[Path, Path]],
    valid: tuple[Path, Path],
    output: Path,
    vocabularies: tuple[int, int] | str,
) -> None:
    """`vocabularies` is the sizes to learn, source first, or the bundle to take them from."""
    check_replaceable(output, DATA_KIND)
    models, reads_doubt = {}, False
    if isinstance(vocabularies, str):
        bundle = open_model(vocabularies, MODEL_KIND)
        models = {name: bundle.file(name).read_bytes() for name in (SOURCE_MODEL, TARGET_MODEL)}
        reads_doubt = bundle.manifest["settings"].get(READS_DOUBT, False)
    splits = {"valid": _usable([valid]), "train": _usable(train)}
    rng = random.Random(0)
    truecase = Truecaser(pair.english for pair in splits["train"])
    if not isinstance(vocabularies, str):
        logger.info("learning vocabularies for %d pairs", len(splits["train"]))
        sample = rng.sample(splits["train"], min(len(splits["train"]), _VOCABULARY_SAMPLE))
        models = _learn_vocabularies(sample, truecase, *vocabularies)
    pronouns = (pronoun for pair in splits["train"] for pronoun in pair.chinese.pronouns)
    details = {
        "pairs": {split: len(pairs) for split, pairs in splits.items()},
        READS_DOUBT: reads_doubt or any(map(is_doubtful, pronouns)),
        READS_SHIELDS: True,
    }
    source, target = (
        sentencepiece.SentencePieceProcessor(model_proto=models[name])
        for name in (SOURCE_MODEL, TARGET_MODEL)
    )
    with create_folder(output, DATA_KIND, details) as folder:
        for name, model in models.items():
            (folder / name).write_bytes(model)
        for split, pairs in splits.items():
            borrowing = _BORROWED_PUNCTUATION if split == "train" else 0
            rows = (_source_ids(source, pair, rng.random() < borrowing) for pair in pairs)
            raw, filled = zip(*rows, strict=True)
            english = (target.encode(truecase(pair.english), add_eos=True) for pair in pairs)
            columns = {"raw": raw, "filled": filled, "target": english}
            save_ragged(
                {name: Ragged.of(column) for name, column in columns.items()},
                folder / f"{split}.safetensors",
            )


def _source_ids(
    model: sentencepiece.SentencePieceProcessor, pair: Pair, borrows: bool
) -> tuple[list[int], list[int]]:
    """Without the pronouns, and with them."""
    text = source_text(Segment(pair.chinese.text))
    mark = _missing_mark(text, pair.english) if borrows else ""
    raw = model.encode(text + mark, add_eos=True)
    if not pair.chinese.pronouns:
        return raw, raw
    pieces = with_doubts(model.encode(source_text(pair.chinese) + mark, out_type=str), pair.chinese)
    return raw, [*map(model.piece_to_id, pieces), model.eos_id()]


def _learn_vocabularies(
    sample: Sequence[Pair], truecase: Truecaser, source_size: int, target_size: int
) -> dict[str, bytes]:
    return {
        SOURCE_MODEL: _learn_pieces(
            [source_text(Segment(pair.chinese.text)) for pair in sample],
            source_size,
            user_defined_symbols=[*MARKS.values(), *SENTENCE_MARKS, *PLACEHOLDERS],
            add_dummy_prefix=False,
        ),
        TARGET_MODEL: _learn_pieces(
            [truecase(pair.english) for pair in sample],
            target_size,
            user_defined_symbols=[space + mark for mark in PLACEHOLDERS for space in ("▁", "")],
        ),
    }


def _usable(files: Sequence[tuple[Path, Path]]) -> list[Pair]:
    plausible = filter(is_plausible, read_parallel(files))
    concealed = (conceal_pair(x.chinese, x.english.replace("’", "'")) for x in plausible)
    pairs = [Pair(*sides) for sides in concealed if sides]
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
