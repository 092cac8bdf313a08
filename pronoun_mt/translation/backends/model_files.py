"""What the backends for models on disk share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


def search(engine: Any, sources: list[list[str]], start: str) -> list[list[str]]:
    """A CTranslate2 translator's best tokens for each source. `start` is a language's, or empty."""
    results = engine.translate_batch(
        sources,
        target_prefix=[[start]] * len(sources) if start else None,
        max_batch_size=BATCH_SIZE,
        beam_size=BEAM_SIZE,
        max_decoding_length=MAX_TOKENS,
    )
    return [result.hypotheses[0][bool(start) :] for result in results]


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
