"""Gets pronouns right in machine translation. What `__all__` lists is public; the rest is not."""

from typing import TYPE_CHECKING, Any

from pronoun_mt.documents.segment import Pronoun, Segment
from pronoun_mt.errors import InputError, PronounMTError, SetupError
from pronoun_mt.version import __version__

if TYPE_CHECKING:
    from pronoun_mt.recovery.recoverer import Recoverer

__all__ = [
    "InputError",
    "Pronoun",
    "PronounMTError",
    "Recoverer",
    "Segment",
    "SetupError",
    "__version__",
]


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, so it waits until a network is wanted.
    if name == "Recoverer":
        from pronoun_mt.recovery.recoverer import Recoverer

        return Recoverer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
