"""Gets pronouns right in machine translation. What `__all__` lists is public; the rest is not."""

import importlib
from typing import TYPE_CHECKING, Any

from pronoun_mt.errors import InputError, PronounMTError, SetupError
from pronoun_mt.text.segment import Gap, Pronoun, Segment
from pronoun_mt.version import __version__

if TYPE_CHECKING:
    from pronoun_mt.api import (
        Translator,
        predict,
        score_prediction,
        score_recovery,
        score_translation,
    )
    from pronoun_mt.recovery.recoverer import Recoverer

__all__ = [
    "Gap",
    "InputError",
    "Pronoun",
    "PronounMTError",
    "Recoverer",
    "Segment",
    "SetupError",
    "Translator",
    "__version__",
    "predict",
    "score_prediction",
    "score_recovery",
    "score_translation",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Importing torch takes seconds, so it waits until a network is wanted.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "recovery.recoverer" if name == "Recoverer" else "api"
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)
