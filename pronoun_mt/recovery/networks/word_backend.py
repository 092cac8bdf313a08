"""The recovery backend for networks that read jieba's words."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pronoun_mt.devices import choose_gpu, mixed_precision
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.networks.bundle import load_model
from pronoun_mt.recovery.networks.calibration import Calibration
from pronoun_mt.recovery.networks.passages import (
    Passage,
    Utterance,
    batches,
    clauses_of,
    collate,
    cut_passages,
)
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE
from pronoun_mt.recovery.protocol import Attended, Slots, Thresholds
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.segmentation import utterances

_WORDS_PER_BATCH = {"cpu": 3000, "cuda": 60_000}


class _Part(NamedTuple):
    """One utterance: a line, or a piece of a long one."""

    line: int
    span: tuple[int, int]
    offsets: list[int]  # of its slots
    utterance: Utterance


class WordBackend:
    def __init__(self, bundle: str | Path, device: str) -> None:
        gpu = choose_gpu(device, torch.cuda.device_count)
        self._device = torch.device("cpu" if gpu is None else f"cuda:{gpu}")
        model = load_model(bundle)
        self._network = model.network.to(self._device)
        self._vocabulary = model.vocabulary
        self._calibration = model.calibration or Calibration()
        self.labels = model.labels
        self.thresholds = Thresholds(
            model.threshold, model.translation_threshold, model.calibration is not None
        )

    def score(self, chunk: Chunk) -> Slots:
        documents = self._documents(chunk)
        passages = [
            passage
            for parts in documents
            for passage in cut_passages([part.utterance for part in parts])
        ]
        if not passages:
            nothing = np.zeros(0, np.int64)
            return Slots(nothing, nothing, nothing, np.zeros((0, len(self.labels)), np.float32))
        logits, slot_words = self.score_passages(passages)
        scored = [part for parts in documents for part in parts if part.utterance.scored]
        return Slots(
            lines=np.repeat([part.line for part in scored], [len(part.offsets) for part in scored]),
            offsets=np.array([offset for part in scored for offset in part.offsets]),
            clauses=clauses_of(slot_words),
            probabilities=logits.softmax(1).numpy(),
        )

    @torch.inference_mode()
    def score_passages(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Every scored slot's calibrated logits, and the word after it, in reading order."""
        starts = np.cumsum([0, *(passage.slot_count for passage in passages)])
        results = []
        places: list[np.ndarray] = []
        for members in batches(passages, _WORDS_PER_BATCH[self._device.type]):
            batch = collate([passages[index] for index in members]).to(self._device)
            with mixed_precision(self._device):
                results.append((self._network(batch), batch.slot_words))
            places += (np.arange(starts[index], starts[index + 1]) for index in members)
        order = torch.from_numpy(np.argsort(np.concatenate(places)))
        # Copying to the CPU waits for the GPU, so it is done once, after all batches are queued.
        logits, slot_words = (torch.cat(x).cpu()[order] for x in zip(*results, strict=True))
        return self._calibration(logits), slot_words

    @torch.inference_mode()
    def attention(self, chunk: Chunk, slots: Sequence[int]) -> list[list[Attended]]:
        places = [
            (parts, own, slot)
            for parts in self._documents(chunk)
            for own, part in enumerate(parts)
            if part.utterance.scored
            for slot in range(len(part.offsets))
        ]
        return [self._attention(*places[slot]) for slot in slots]

    def _attention(self, document: Sequence[_Part], own: int, slot: int) -> list[Attended]:
        window = document[max(own - BEFORE, 0) : own + AFTER + 1]
        alone = [part.utterance._replace(scored=part is document[own]) for part in window]
        _, attention = self._network.attend(collate(list(cut_passages(alone))).to(self._device))
        if attention is None:
            raise InputError("this model has no attention to show; use one that reads the context")
        weights = iter(attention[0, slot].tolist())
        attended = []
        for part in window:
            # An utterance has one weight for each word, and one more for its end.
            shares = list(itertools.islice(weights, len(part.offsets)))
            words = list(zip(part.offsets, part.offsets[1:], shares, strict=False))
            attended.append(Attended(part.line, part.span, words, sum(shares)))
        return attended

    def _documents(self, chunk: Chunk) -> list[list[_Part]]:
        documents = []
        for first, (before, lines, after, _) in chunk.documents():
            before, parts = before[-BEFORE:], []
            for index, line in enumerate([*before, *lines, *after[:AFTER]], first - len(before)):
                pieces = utterances(line.text)
                cuts = [0, *(piece.offsets[0] for piece in pieces[1:]), len(line.text)]
                is_scored = first <= index < first + len(lines)
                for (words, offsets), span in zip(pieces, itertools.pairwise(cuts), strict=True):
                    utterance = Utterance(self._vocabulary.encode(words), line.speaker, is_scored)
                    parts.append(_Part(index, span, offsets, utterance))
            documents.append(parts)
        return documents
