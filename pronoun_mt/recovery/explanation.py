"""Why each pronoun was recovered: its rivals, and the words that its slot attended to."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from pronoun_mt.errors import InputError
from pronoun_mt.recovery.decoding import describe_slot
from pronoun_mt.recovery.networks.bundle import RecoveryModel
from pronoun_mt.recovery.networks.calibration import Calibration
from pronoun_mt.recovery.networks.passages import Utterance, collate, cut_passages
from pronoun_mt.text.chunks import AFTER, BEFORE
from pronoun_mt.text.script import traditional_pronoun
from pronoun_mt.text.segment import Gap, Segment, ends_document
from pronoun_mt.text.segmentation import Words, utterances


class Attended(NamedTuple):
    """One utterance of a slot's window."""

    number: int  # of its line, among those spoken
    line: Segment
    span: tuple[int, int]  # all of the line, unless that was cut into several utterances
    words: list[tuple[int, int, float]]  # spans of the line, with their share of the attention
    share: float  # the words' and the utterance's end's
    is_own: bool


class Explanation(NamedTuple):
    slot: Gap
    pronoun: str | None  # None where the model abstained
    window: list[Attended]


class _Part(NamedTuple):
    number: int
    line: Segment
    words: Words
    span: tuple[int, int]


def explain(model: RecoveryModel, results: Sequence[Segment]) -> Iterator[Explanation]:
    """`results` are what a `Recoverer` of this model returned."""
    numbers = itertools.count(1)
    for is_boundary, lines in itertools.groupby(results, lambda line: ends_document(line.text)):
        if is_boundary:
            continue
        parts = [part for line in lines for part in _parts(line, next(numbers))]
        for index in range(len(parts)):
            window = parts[max(index - BEFORE, 0) : index + AFTER + 1]
            yield from _explain_utterance(model, window, min(index, BEFORE))


def _parts(line: Segment, number: int) -> list[_Part]:
    found = utterances(line.text)
    spans = itertools.pairwise([0, *(words.offsets[0] for words in found[1:]), len(line.text)])
    return [_Part(number, line, *part) for part in zip(found, spans, strict=True)]


@torch.inference_mode()
def _explain_utterance(
    model: RecoveryModel, window: Sequence[_Part], own: int
) -> list[Explanation]:
    line, offsets = window[own].line, window[own].words.offsets
    chosen: dict[int, str | None] = {gap.offset: None for gap in line.undecided}
    chosen |= {pronoun.offset: pronoun.pronoun for pronoun in line.pronouns}
    slots = [slot for slot, offset in enumerate(offsets) if offset in chosen]
    if not slots:
        return []
    encoded = [
        Utterance(model.vocabulary.encode(part.words.words), part.line.speaker, index == own)
        for index, part in enumerate(window)
    ]
    batch = collate(list(cut_passages(encoded))).to(next(model.network.parameters()).device)
    logits, attention = model.network.attend(batch)
    if attention is None:
        raise InputError("this model has no attention to show; use one that reads the context")
    logits = (model.calibration or Calibration())(logits)
    explanations = []
    for slot in slots:
        pronoun = chosen[offsets[slot]]
        labels = (
            list(map(traditional_pronoun, model.labels))
            if "們" in (pronoun or "")
            else model.labels
        )
        shares = attention[0, slot].split([len(utterance.ids) for utterance in encoded])
        attended = [
            _attended(part, weights.tolist(), index == own)
            for index, (part, weights) in enumerate(zip(window, shares, strict=True))
        ]
        described = describe_slot(offsets[slot], logits[slot], labels)
        explanations.append(Explanation(described, pronoun, attended))
    return explanations


def _attended(part: _Part, weights: list[float], is_own: bool) -> Attended:
    spans = itertools.pairwise(part.words.offsets)
    words = [(start, end, weight) for (start, end), weight in zip(spans, weights, strict=False)]
    return Attended(part.number, part.line, part.span, words, sum(weights), is_own)
