"""A fairseq checkpoint. This is the one place where the library imports fairseq."""

import argparse
import logging
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import rjieba
import sentencepiece

from pronoun_mt.devices import choose_gpu
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.backends.bundle import open_bundle
from pronoun_mt.translation.formats import TASK
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = os.path.isfile(option)
    return model_files.ModelOnDisk(Path(option).absolute(), _open) if is_ours else None


def _open(path: Path, device: str) -> TranslationBackend:
    from pronoun_mt.bundles.checkpoints import load_checkpoint
    from pronoun_mt.translation.export import export_translation

    # Read through the allow-list before fairseq sees it, whichever fairseq this is.
    checkpoint = load_checkpoint(path)
    if checkpoint.task == TASK and checkpoint.task_state:
        with tempfile.TemporaryDirectory() as scratch:
            export_translation(checkpoint, Path(scratch, "bundle"), {})
            return open_bundle(Path(scratch, "bundle"), device)
    if checkpoint.task not in ("translation", TASK):
        raise InputError(f"{path} was trained with --task {checkpoint.task}, and not translation")
    # The folder named in a checkpoint is often on another machine, so the one beside it wins.
    folders = (path.parent, Path(str(checkpoint.task_options.get("data"))))
    data = next((folder for folder in folders if any(folder.glob("dict.*.txt"))), None)
    if data is None:
        raise InputError(f"copy the model's two dict.*.txt files to the folder of {path}")
    return BySentence(FairseqModel(path, data, device))


class FairseqModel:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, path: Path, data: Path, device: str) -> None:
        require_extra("fairseq", "train")
        import torch

        gpu = choose_gpu(device, torch.cuda.device_count)
        logging.getLogger("fairseq").setLevel(logging.WARNING)
        from fairseq.checkpoint_utils import load_model_ensemble_and_task
        from fairseq.hub_utils import GeneratorHubInterface

        with model_files.loading(path):
            overrides = {"data": str(data)}
            models, config, task = load_model_ensemble_and_task([str(path)], overrides)
            config.bpe = config.tokenizer = None
            config.dataset.max_tokens, config.dataset.batch_size = None, model_files.BATCH_SIZE
            self._hub = GeneratorHubInterface(config, task, models).eval()
            self._encode, self._decode = _subwords([path.parent, data])
        if gpu is not None:
            self._hub.cuda(gpu)

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        tokens = [self._hub.binarize(self._encode(line.recovered)) for line in sentences]
        best = self._hub.generate(tokens, beam=model_files.BEAM_SIZE)
        return [self._decode(self._hub.string(found[0]["tokens"])) for found in best]


def _subwords(folders: Sequence[Path]) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """SentencePiece, or else jieba's words, with subword-nmt's merges if there are any."""
    models = (model_files.sentencepiece_model(folder, "source") for folder in folders)
    if model := next(filter(None, models), None):
        pieces = sentencepiece.SentencePieceProcessor(model_file=str(model))
        return (
            lambda text: " ".join(pieces.encode(text, out_type=str)),
            lambda text: text.replace(" ", "").replace("▁", " "),
        )
    codes = [
        path for folder in folders for name in ("bpecodes", "code") for path in folder.glob(name)
    ]
    bpe: Any = None
    if codes:
        from fairseq.data.encoders.subword_nmt_bpe import SubwordNMTBPE

        bpe = SubwordNMTBPE(argparse.Namespace(bpe_codes=str(codes[0]), bpe_separator="@@"))

    from sacremoses import MosesDetokenizer

    moses = MosesDetokenizer("en")

    def encode(text: str) -> str:
        words = " ".join(word for word in rjieba.cut(text) if word.strip())
        return str(bpe.encode(words)) if bpe else words

    def decode(text: str) -> str:
        # Moses cuts "don 't" and joins only that. Other tokenisers cut "do n't".
        return str(moses.detokenize(text.replace("@@ ", "").replace(" n't", "n't").split()))

    return encode, decode
