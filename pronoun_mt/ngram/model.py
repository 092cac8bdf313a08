"""Querying a KenLM model."""

import lzma
import tempfile
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from pronoun_mt.errors import require_kenlm
from pronoun_mt.ngram.estimation import estimate

State: TypeAlias = Hashable  # a kenlm.State


class LanguageModel:
    def __init__(self, path: Path) -> None:
        require_kenlm()
        import kenlm

        self._new_state: Callable[[], State] = kenlm.State
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        self._model = kenlm.Model(str(path), config)

    @classmethod
    def estimate(cls, sentences: Iterable[Sequence[str]], order: int) -> "LanguageModel":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.arpa")
            estimate(sentences, order, path)
            return cls(path)

    @classmethod
    def load_xz(cls, compressed: Path) -> "LanguageModel":
        """KenLM reads xz itself only if the headers happened to be there when it was built."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.arpa")
            path.write_bytes(lzma.decompress(compressed.read_bytes()))
            return cls(path)

    def score(self, words: Sequence[str]) -> float:
        """The log10 probability of a whole sentence."""
        return float(self._model.score(" ".join(words)))

    def start(self) -> State:
        state = self._new_state()
        self._model.BeginSentenceWrite(state)
        return state

    def advance(self, state: State, words: Iterable[str]) -> tuple[float, State]:
        """The log10 probability of more words, and the state after them."""
        total = 0.0
        for word in words:
            previous, state = state, self._new_state()
            total += self._model.BaseScore(previous, word, state)
        return total, state
