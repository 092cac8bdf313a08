"""The errors that a user can act on. The CLI prints them without a traceback."""

import importlib.util


class PronounMTError(Exception):
    """The base of every error that pronoun-mt raises on purpose."""


class InputError(PronounMTError):
    """A file, a model or an argument can't be used as it is."""


class SetupError(PronounMTError):
    """The machine lacks something: an extra, or a device."""


KENLM_CURE = (
    "It builds only on Python 3.12 or older, with a C++ compiler. "
    "In a clone of pronoun-mt, run: uv tool install --python 3.12 ."
)
FRENCH_PARSER = "fr_core_news_md"
FRENCH_PARSER_CURE = f"Run: pip install spacy && python -m spacy download {FRENCH_PARSER}"


def extra_cure(extra: str) -> str:
    return f"In a clone of pronoun-mt, run: pip install '.[{extra}]'"


def require_kenlm() -> None:
    if importlib.util.find_spec("kenlm") is None:
        raise SetupError(f"this needs kenlm. {KENLM_CURE}")


def require_extra(module: str, extra: str) -> None:
    """Fail early, without paying for the import, if an optional dependency is missing."""
    if importlib.util.find_spec(module) is None:
        cure = extra_cure(extra)
        raise SetupError(f"this needs {module}, which is in the [{extra}] extra. {cure}")
