"""Running a recovery bundle over text."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.devices import choose_gpu
from pronoun_mt.documents.segment import Pronoun, Segment, ends_document, has_chinese
from pronoun_mt.errors import InputError
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.decoding import candidates
from pronoun_mt.recovery.ndpr import NDPR, NDPRSettings
from pronoun_mt.recovery.passages import AFTER, BEFORE, PASSAGE_LENGTH, Passage, collate
from pronoun_mt.recovery.segmentation import Words, utterances
from pronoun_mt.recovery.vocabulary import Vocabulary

DEFAULT_MODEL = "zh-recovery"


class _Utterance(NamedTuple):
    ids: list[int]
    speaker: str | None


class Recoverer:
    """Finds the pronouns that a Chinese conversation leaves out. Make one with `load`."""

    def __init__(
        self,
        network: NDPR,
        vocabulary: Vocabulary,
        labels: Sequence[str],
        threshold: float,
        batch_size: int,
    ) -> None:
        self._network = network.eval()
        self._vocabulary = vocabulary
        self._labels = labels
        self._batch_size = batch_size
        self.threshold = threshold

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        device: str = "auto",
        threshold: float | None = None,
        batch_size: int = 256,
    ) -> "Recoverer":
        """`model` is a bundle's folder or a built-in name, and `batch_size` counts utterances.

        A pronoun is given if its probability reaches `threshold`; each bundle has a tuned one.
        """
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"the threshold must be above 0 and at most 1, not {threshold}")
        gpu = choose_gpu(device, torch.cuda.device_count)
        bundle = open_model(model or DEFAULT_MODEL, formats.MODEL_KIND)
        with bundle.reading():
            settings, labels = bundle.manifest["settings"], bundle.manifest["labels"]
            network = NDPR(NDPRSettings(**settings["network"]))
            network.load_state_dict(load_file(bundle.file(formats.WEIGHTS)))
            if len(labels) != network.settings.label_count:
                raise ValueError("its labels don't match its network")
            vocabulary = Vocabulary(json.loads(bundle.file(formats.VOCABULARY).read_bytes()))
            threshold = threshold or float(settings["threshold"])
        if gpu is not None:
            network.cuda(gpu)
        return cls(network, vocabulary, labels, threshold, batch_size)

    def recover(
        self, lines: Iterable[str], speakers: Iterable[str | None] | None = None
    ) -> list[Segment]:
        """One result per line. A blank or `[doc]` line ends a document."""
        if isinstance(lines, str):
            raise TypeError("recover takes a list of lines, not one string")
        texts = list(lines)
        names = [None] * len(texts) if speakers is None else list(speakers)
        if len(names) != len(texts):
            raise InputError(f"there are {len(texts)} lines and {len(names)} speakers")
        return list(self.stream(Segment(t, speaker=n) for t, n in zip(texts, names, strict=True)))

    def stream(self, lines: Iterable[str | Segment]) -> Iterator[Segment]:
        """Like `recover`, but it reads only about one batch ahead of what it yields."""
        segments = (Segment(line) if isinstance(line, str) else line for line in lines)
        ahead, behind = itertools.tee((segment, [] if ends_document(segment.text) else utterances(segment.text)) for segment in segments)
        slots = self._score(self._passages(ahead))
        for segment, parts in behind:
            found = tuple(
                Pronoun(offset, self._labels[label], probability)
                for part in parts
                for offset, (label, probability) in zip(part.offsets, slots, strict=False)
                if probability >= self.threshold
            )
            yield replace(segment, pronouns=found if has_chinese(segment.text) else ())

    def _passages(self, lines: Iterable[tuple[Segment, list[Words]]]) -> Iterator[Passage | None]:
        """None stands for a line between documents."""
        for between, document in itertools.groupby(lines, lambda line: not line[1]):
            if between:
                yield from (None for _ in document)
                continue
            window: list[_Utterance] = []
            first = 0
            for segment, parts in document:
                for part in parts:
                    window.append(_Utterance(self._vocabulary.encode(part.words), segment.speaker))
                    if len(window) == first + PASSAGE_LENGTH + AFTER:
                        yield _passage(window, first, first + PASSAGE_LENGTH)
                        window, first = window[-BEFORE - AFTER :], BEFORE
            if len(window) > first:
                yield _passage(window, first, len(window))

    def _score(self, passages: Iterable[Passage | None]) -> Iterator[tuple[int, float]]:
        """A label and its probability for every slot, in order."""
        waiting: list[Passage] = []
        size = 0
        for passage in passages:
            if passage:
                waiting.append(passage)
            # Blank lines count too, or a long run of them would hold back the results before it.
            size += passage.last - passage.first if passage else 1
            if size >= self._batch_size:
                yield from self._run(waiting)
                waiting, size = [], 0
        yield from self._run(waiting)

    @torch.inference_mode()
    def _run(self, passages: Sequence[Passage]) -> Iterator[tuple[int, float]]:
        # Passages are padded to the longest, so very different ones run apart.
        results: list[tuple[int, float]] = []
        for _, similar in itertools.groupby(passages, lambda p: len(p.words) // 512):
            batch = collate(list(similar)).to(self._network.output.weight.device)
            labels, probabilities = candidates(self._network(batch), batch.slot_words())
            results += zip(labels.tolist(), probabilities.tolist(), strict=True)
        return iter(results)


def _passage(window: Sequence[_Utterance], first: int, last: int) -> Passage:
    ids: dict[str | None, int] = {None: 0}
    return Passage(
        np.array([word for utterance in window for word in utterance.ids], dtype=np.int32),
        np.array([len(utterance.ids) for utterance in window]),
        np.array([ids.setdefault(u.speaker, len(ids)) for u in window], dtype=np.int32),
        first,
        last,
    )
