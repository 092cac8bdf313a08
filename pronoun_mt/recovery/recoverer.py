"""Running a recovery bundle over text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pronoun_mt.devices import choose_gpu, mixed_precision
from pronoun_mt.errors import InputError
from pronoun_mt.recovery.decoding import candidates, describe_slot, is_missing, is_undecided
from pronoun_mt.recovery.networks.bundle import RecoveryModel, load_model
from pronoun_mt.recovery.networks.calibration import Calibration
from pronoun_mt.recovery.networks.passages import Passage, Utterance, batches, collate, cut_passages
from pronoun_mt.text.chunks import CHUNK_LINES, Chunk, chunks
from pronoun_mt.text.script import is_traditional, traditional_pronoun
from pronoun_mt.text.segment import (
    Gap,
    Pronoun,
    Segment,
    as_segments,
    ends_document,
    has_chinese,
)
from pronoun_mt.text.segmentation import Words, utterances

_WORDS_PER_BATCH = {"cpu": 3000, "cuda": 60_000}


class Recoverer:
    """Finds the pronouns that a Chinese conversation leaves out. Make one with `load`."""

    def __init__(
        self, model: RecoveryModel, threshold: float, batch_size: int, abstains: bool = False
    ) -> None:
        self._abstains = abstains
        self._model = model
        self._batch_size = batch_size
        self.threshold = threshold

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        device: str = "auto",
        threshold: float | None = None,
        batch_size: int = CHUNK_LINES,
        for_translation: bool = False,
    ) -> "Recoverer":
        """`model` is a bundle's folder or a built-in name, and `batch_size` counts lines.

        A pronoun is given if its probability reaches `threshold`. Each bundle has one for the
        best F1, and a stricter one `for_translation`, where a wrong pronoun costs more.
        Without a `threshold`, a slot whose candidates are close stays empty, and is `undecided`.
        """
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"the threshold must be above 0 and at most 1, not {threshold}")
        if batch_size < 1:
            raise InputError(f"the batch size must be at least 1, not {batch_size}")
        gpu = choose_gpu(device, torch.cuda.device_count)
        loaded = load_model(model)
        if gpu is not None:
            loaded.network.cuda(gpu)
        usual = loaded.translation_threshold if for_translation else loaded.threshold
        # Only calibrated probabilities can say that a slot is undecided.
        abstains = threshold is None and loaded.calibration is not None
        return cls(loaded, threshold or usual, batch_size, abstains)

    def recover(
        self, lines: Iterable[str | Segment], speakers: Iterable[str | None] | None = None
    ) -> list[Segment]:
        """One result per line. A blank or `[doc]` line ends a document."""
        return list(self.stream(as_segments(lines, speakers)))

    def stream(self, lines: Iterable[str | Segment]) -> Iterator[Segment]:
        """Like `recover`, but it reads only about one batch ahead of what it yields."""
        segments = (Segment(line) if isinstance(line, str) else line for line in lines)
        for chunk in chunks(segments, self._batch_size):
            yield from self._recover_chunk(chunk)

    def _recover_chunk(self, chunk: Chunk) -> list[Segment]:
        lines = [*chunk.before, *chunk.lines, *chunk.after]
        parts = [[] if ends_document(line.text) else utterances(line.text) for line in lines]
        wanted = range(len(chunk.before), len(lines) - len(chunk.after))
        passages = list(self._passages(lines, parts, wanted))
        if not passages:
            return [Segment(line.text, speaker=line.speaker) for line in chunk.lines]
        logits, slot_words = self._score(passages)
        labels, probabilities = candidates(logits, slot_words)
        inserted = probabilities >= self.threshold
        if self._abstains:
            inserted &= ~is_undecided(logits)
        # A slot that lost its pronoun to another in the clause has no probability left.
        undecided = is_missing(logits) & ~inserted & (probabilities > 0)

        offsets = [offset for index in wanted for part in parts[index] for offset in part.offsets]
        ends = np.cumsum([sum(len(part.offsets) for part in parts[index]) for index in wanted])
        found: list[list[Pronoun]] = [[] for _ in wanted]
        gaps: list[list[Gap]] = [[] for _ in wanted]
        chosen = np.flatnonzero(inserted | undecided)
        for slot, line in zip(chosen.tolist(), ends.searchsorted(chosen, "right"), strict=True):
            text = chunk.lines[line].text
            if not has_chinese(text):
                continue
            names = self._label_names(chunk.traditional or is_traditional([text]))
            if inserted[slot]:
                pronoun = Pronoun(offsets[slot], names[labels[slot]], float(probabilities[slot]))
                found[line].append(pronoun)
            else:
                gaps[line].append(describe_slot(offsets[slot], logits[slot], names))
        return [
            Segment(line.text, tuple(pronouns), line.speaker, tuple(open_slots))
            for line, pronouns, open_slots in zip(chunk.lines, found, gaps, strict=True)
        ]

    def _label_names(self, traditional: bool) -> list[str]:
        labels = self._model.labels
        return list(map(traditional_pronoun, labels)) if traditional else labels

    def _passages(
        self, lines: Sequence[Segment], parts: Sequence[list[Words]], wanted: range
    ) -> Iterator[Passage]:
        encode = self._model.vocabulary.encode
        for _, document in itertools.groupby(range(len(lines)), lambda index: bool(parts[index])):
            yield from cut_passages(
                [
                    Utterance(encode(part.words), lines[index].speaker, index in wanted)
                    for index in document
                    for part in parts[index]
                ]
            )

    @torch.inference_mode()
    def _score(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Every scored slot's calibrated logits, and the word after it, in order."""
        network = self._model.network
        device = next(network.parameters()).device
        starts = np.cumsum([0, *(passage.slot_count for passage in passages)])
        results = []
        places: list[np.ndarray] = []
        for members in batches(passages, _WORDS_PER_BATCH[device.type]):
            batch = collate([passages[index] for index in members]).to(device)
            with mixed_precision(device):
                results.append((network(batch), batch.slot_words))
            places += (np.arange(starts[index], starts[index + 1]) for index in members)
        order = torch.from_numpy(np.argsort(np.concatenate(places)))
        # A GPU is waited for only here, once all its batches are queued.
        logits, slot_words = (torch.cat(x).cpu()[order] for x in zip(*results, strict=True))
        return (self._model.calibration or Calibration())(logits), slot_words
