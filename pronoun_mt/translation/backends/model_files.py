"""What the backends for models on disk share."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pronoun_mt.bundles.folders import digest_of, model_path
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.translation.protocol import TranslationBackend, TranslatorSpec

PIECE_LENGTH = 120
BEAM_SIZE, BATCH_SIZE, MAX_TOKENS = 4, 16, 256

_SUFFIXES = ("*.spm", "*.model")
_SIDES = {"source": ("source", "src", "zh"), "target": ("target", "trg", "tgt", "en")}


@dataclass(frozen=True)
class ModelOnDisk(TranslatorSpec):
    """The spec of a model in a file or a folder. Its libraries are imported when it is opened."""

    location: str | Path  # a built-in name, or an absolute path
    opener: Callable[[Path, str], TranslationBackend]

    def load(self, device: str) -> TranslationBackend:
        return self.opener(model_path(self.location), device)

    def fingerprint(self) -> str:
        return digest_of(self.location)


def sentencepiece_model(folder: Path, side: str) -> Path | None:
    """The model named for this side, such as source.spm or spm.zh.model, or else the only one."""
    paths = sorted({path for pattern in _SUFFIXES for path in folder.glob(pattern)})
    named = [path for path in paths if set(path.name.lower().split(".")) & set(_SIDES[side])]
    if len(named or paths) > 1:
        raise InputError(
            f"{folder} has several SentencePiece models; name the right one {side}.spm"
        )
    return next(iter(named or paths), None)


def language_codes(tokens: Container[str]) -> tuple[str, str] | None:
    """The Chinese and English tokens of NLLB, mBART or M2M-100, if the vocabulary has them."""
    pairs = (("zho_Hans", "eng_Latn"), ("zh_CN", "en_XX"), ("__zh__", "__en__"))
    return next((pair for pair in pairs if all(code in tokens for code in pair)), None)


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """These libraries raise errors of every type for a damaged or unsuitable model."""
    try:
        yield
    except PronounMTError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"can't load the translator {path}: {cause}") from error
