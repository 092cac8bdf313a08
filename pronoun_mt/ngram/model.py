"""Querying a KenLM model."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from pronoun_mt.errors import require_extra
from pronoun_mt.ngram.kneser_ney import write_arpa


class LanguageModel:
    def __init__(self, path: Path) -> None:
        require_extra("kenlm", "prepare")
        import kenlm

        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        self._model = kenlm.Model(str(path), config)

    @classmethod
    def estimate(cls, sentences: Iterable[Sequence[str]], order: int) -> "LanguageModel":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.arpa")
            write_arpa(sentences, order, path)
            return cls(path)

    def score(self, words: Sequence[str]) -> float:
        """The log10 probability of a whole sentence."""
        return float(self._model.score(" ".join(words)))
