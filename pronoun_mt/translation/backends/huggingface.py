"""A Hugging Face translation model in a local folder. No code from the folder is run."""

import os
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt.devices import choose_gpu
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.backends.languages import language_of
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence

_SAFELY = {"local_files_only": True, "trust_remote_code": False}
_TOKENIZER_FILES = ("tokenizer.json", "*.spm", "*.model", "vocab*")


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = os.path.exists(Path(option, "config.json"))
    return model_files.ModelOnDisk(Path(option).absolute(), _open) if is_ours else None


def _open(folder: Path, device: str) -> TranslationBackend:
    return BySentence(HuggingFaceModel(folder, device))


class Tokenizer:
    """A folder's tokenizer, set to go from Chinese to English."""

    def __init__(self, folder: Path) -> None:
        require_extra("transformers", "hf")
        # With no files, transformers makes one in which every word is <unk>. ByT5 reads bytes.
        has_files = any(path for pattern in _TOKENIZER_FILES for path in folder.glob(pattern))
        config = folder / "tokenizer_config.json"
        if not has_files and not (config.exists() and b"ByT5" in config.read_bytes()):
            raise InputError(
                f"{folder} has no tokenizer; save the model's into it, with save_pretrained"
            )
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with model_files.loading(folder):
            self.pieces = transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY)
        self.language = language_of(self.pieces.get_vocab())
        if self.language.target:
            self.pieces.src_lang = self.language.source.strip("_")

    def text(self, line: Segment) -> str:
        is_in_text = self.language.source and not self.language.target
        return f"{self.language.source} {line.recovered}" if is_in_text else line.recovered


class HuggingFaceModel:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, folder: Path, device: str) -> None:
        tokenizer = Tokenizer(folder)
        self._tokenizer, self._text = tokenizer.pieces, tokenizer.text
        import torch
        import transformers

        gpu = choose_gpu(device, torch.cuda.device_count)
        with model_files.loading(folder):
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, weights_only=True, **_SAFELY
            )
            self._model = model.eval().to("cpu" if gpu is None else f"cuda:{gpu}")
        self._options = {"num_beams": model_files.BEAM_SIZE, "do_sample": False}
        if start := tokenizer.language.target:
            self._options["forced_bos_token_id"] = self._tokenizer.convert_tokens_to_ids(start)

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        texts = sorted(set(map(self._text, sentences)), key=lambda text: (len(text), text))
        english: list[str] = []
        for start in range(0, len(texts), model_files.BATCH_SIZE):
            batch = texts[start : start + model_files.BATCH_SIZE]
            encoded = self._tokenizer(
                batch, return_tensors="pt", padding=True, return_token_type_ids=False
            )
            limit = min(model_files.MAX_TOKENS, 3 * encoded["input_ids"].size(1) + 10)
            output = self._model.generate(
                **encoded.to(self._model.device), max_new_tokens=limit, **self._options
            )
            english += self._tokenizer.batch_decode(output, skip_special_tokens=True)
        found = dict(zip(texts, english, strict=True))
        return [found[self._text(line)] for line in sentences]
