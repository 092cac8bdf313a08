"""The network's input: runs of consecutive utterances, with the context on either side."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pronoun_mt.devices import send
from pronoun_mt.recovery.networks.vocabulary import BREAK_ID, END_ID
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE

# Longer passages re-encode less context at their edges, but attention grows with the square.
PASSAGE_LENGTH = 24


class Utterance(NamedTuple):
    ids: list[int]
    speaker: str | None
    scored: bool


class Passage(NamedTuple):
    words: NDArray[np.int32]  # the utterances end to end, each closed by the end token
    lengths: NDArray[np.int64]
    speakers: NDArray[np.int32]  # 0 is unknown
    first: int  # utterances first..last-1 are scored; the others are only context
    last: int

    @property
    def slot_count(self) -> int:
        return int(self.lengths[self.first : self.last].sum())


class Batch(NamedTuple):
    """P passages, padded to U utterances, W words, and S scored slots.

    Every index is worked out here, so that the network never has to wait for a GPU.
    """

    words: Tensor  # [all words], packed for the GRU: step by step, longest utterance first
    step_sizes: list[int]  # the utterances still running at each step
    word_places: Tensor  # [all words], into P × W
    utterance_places: Tensor  # [all utterances], into P × U
    lengths: Tensor  # [P, U], 0 for padding
    speakers: Tensor  # [P, U]
    utterance_of: Tensor  # [P, W]
    is_word: Tensor  # [P, W]
    slots: Tensor  # [P, S], positions along W
    slot_places: Tensor  # [scored slots], into P × S
    slot_words: Tensor  # [scored slots], the word after each

    def to(self, device: torch.device) -> "Batch":
        tensors = {k: v for k, v in self._asdict().items() if isinstance(v, Tensor)}
        moved: dict[str, Any] = {name: send(tensor, device) for name, tensor in tensors.items()}
        return self._replace(**moved)


def cut_passages(document: Sequence[Utterance]) -> Iterator[Passage]:
    """Passages that cover a document's scored utterances, which must be consecutive."""
    scored = [index for index, utterance in enumerate(document) if utterance.scored]
    for first in scored[::PASSAGE_LENGTH]:
        start, last = max(first - BEFORE, 0), min(first + PASSAGE_LENGTH, scored[-1] + 1)
        window = document[start : last + AFTER]
        ids: dict[str | None, int] = {None: 0}
        yield Passage(
            np.array([word for utterance in window for word in utterance.ids], dtype=np.int32),
            np.array([len(utterance.ids) for utterance in window]),
            np.array([ids.setdefault(u.speaker, len(ids)) for u in window], dtype=np.int32),
            first - start,
            last - start,
        )


def batches(passages: Sequence[Passage], word_budget: int) -> Iterator[list[int]]:
    """Indices of passages of about one length, whose padded size is within the budget."""
    members: list[int] = []
    for index in sorted(range(len(passages)), key=lambda index: len(passages[index].words)):
        if members and (len(members) + 1) * len(passages[index].words) > word_budget:
            yield members
            members = []
        members.append(index)
    if members:
        yield members


def collate(passages: Sequence[Passage]) -> Batch:
    starts = [np.concatenate([[0], np.cumsum(p.lengths)]) for p in passages]
    lengths, is_utterance = _pad([p.lengths for p in passages])
    speakers, _ = _pad([p.speakers for p in passages])
    words, is_word = _pad([p.words for p in passages])
    utterance_of, _ = _pad([np.arange(len(p.lengths)).repeat(p.lengths) for p in passages])
    slots, is_slot = _pad(
        [
            np.arange(start[p.first], start[p.last])
            for p, start in zip(passages, starts, strict=True)
        ]
    )

    # The GRU wants the first word of every utterance, then every second word, and so on.
    sizes = lengths[is_utterance]  # [all utterances]
    longest_first = np.argsort(-sizes, kind="stable")
    first_words = (sizes.cumsum() - sizes)[longest_first]  # into all words
    steps = np.arange(sizes.max())[:, None]
    is_running = steps < sizes[longest_first]  # [steps, all utterances]
    packed_order = (first_words + steps)[is_running]  # [all words]
    word_places = np.flatnonzero(is_word)[packed_order]

    tensor = torch.from_numpy
    return Batch(
        words=tensor(words.ravel()[word_places]),
        step_sizes=is_running.sum(1).tolist(),
        word_places=tensor(word_places),
        utterance_places=tensor(np.flatnonzero(is_utterance)[longest_first]),
        lengths=tensor(lengths),
        speakers=tensor(speakers),
        utterance_of=tensor(utterance_of),
        is_word=tensor(is_word),
        slots=tensor(slots),
        slot_places=tensor(np.flatnonzero(is_slot)),
        slot_words=tensor(np.take_along_axis(words, slots, 1)[is_slot]),
    )


def clauses_of(slot_words: Tensor) -> NDArray[np.int64]:
    """Number the clauses. The slot before a pause, or before the end, is the last of its own."""
    closes = np.isin(slot_words.cpu().numpy(), (BREAK_ID, END_ID))
    return np.cumsum(closes) - closes


def _pad(rows: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.array([len(row) for row in rows])
    mask = np.arange(sizes.max()) < sizes[:, None]
    padded = np.zeros(mask.shape, dtype=np.int64)
    padded[mask] = np.concatenate(rows)
    return padded, mask
