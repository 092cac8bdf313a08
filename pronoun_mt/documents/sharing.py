"""Sharing an utterance's English out over the cues, lines or styled stretches of its Chinese."""

import itertools
from collections.abc import Sequence

_PAUSE_BONUS = 0.15
_REACH = 8  # words that a cut may move to find a pause


def share_out(text: str, lengths: Sequence[int]) -> list[str]:
    """Cut between words in about these proportions. With too few words, short parts get none."""
    words = text.split()
    by_length = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    served = sorted(index for index in by_length[: len(words)] if lengths[index]) or [0]
    shares = dict(zip(served, _cut(words, [lengths[index] for index in served]), strict=True))
    return [shares.get(index, "") for index in range(len(lengths))]


def _cut(words: list[str], lengths: list[int]) -> list[str]:
    cuts, total = [0], sum(lengths)
    for index, length in enumerate(itertools.accumulate(lengths[:-1]), 1):
        # Each part needs a word.
        first, last = cuts[-1] + 1, len(words) - len(lengths) + index
        even = min(max(round(len(words) * length / total), first), last)
        costs = {
            cut: abs(cut / len(words) - length / total)
            - _PAUSE_BONUS * (words[cut - 1].rstrip("\"'”’")[-1:] in tuple(",.;:?!"))
            for cut in range(max(even - _REACH, first), min(even + _REACH, last) + 1)
        }
        cuts.append(min(costs, key=costs.__getitem__))
    return [" ".join(words[start:end]) for start, end in itertools.pairwise([*cuts, len(words)])]
