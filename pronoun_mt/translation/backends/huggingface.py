"""A Hugging Face translation model in a local folder. No code from the folder is run."""

import os
from collections.abc import Sequence
from pathlib import Path

from pronoun_mt.devices import choose_gpu
from pronoun_mt.errors import require_extra
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.backends import model_files
from pronoun_mt.translation.protocol import Settings, TranslationBackend, TranslatorSpec
from pronoun_mt.translation.sentences import BySentence


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    is_ours = os.path.exists(Path(option, "config.json"))
    return model_files.ModelOnDisk(Path(option).absolute(), _open) if is_ours else None


def _open(folder: Path, device: str) -> TranslationBackend:
    return BySentence(HuggingFaceModel(folder, device))


class HuggingFaceModel:
    piece_length = model_files.PIECE_LENGTH

    def __init__(self, folder: Path, device: str) -> None:
        require_extra("transformers", "hf")
        import torch
        import transformers

        gpu = choose_gpu(device, torch.cuda.device_count)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safely = {"local_files_only": True, "trust_remote_code": False}
        with model_files.loading(folder):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, weights_only=True, **safely
            )
            self._model = model.eval().to("cpu" if gpu is None else f"cuda:{gpu}")
        self._options = {"num_beams": model_files.BEAM_SIZE, "do_sample": False}
        if codes := model_files.language_codes(self._tokenizer.get_vocab()):
            self._tokenizer.src_lang = codes[0].strip("_")
            self._options["forced_bos_token_id"] = self._tokenizer.convert_tokens_to_ids(codes[1])

    def translate(self, sentences: Sequence[Segment]) -> list[str]:
        texts = sorted({line.recovered for line in sentences}, key=lambda text: (len(text), text))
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
        return [found[line.recovered] for line in sentences]
