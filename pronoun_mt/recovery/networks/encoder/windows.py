"""The encoder's input: lines as tokens, in windows that hold several of them."""

import bisect
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pronoun_mt.devices import send
from pronoun_mt.pretrained.bert import MAX_TOKENS
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.segmentation import Words, utterances, visible_text

UNKNOWN_TURN, SAME_SPEAKER, NEW_SPEAKER = TURNS = range(3)

# A Latin word or a number, any other letter, or a run of punctuation and spaces.
_UNIT = re.compile(r"(?P<latin>[A-Za-z0-9０-９Ａ-Ｚａ-ｚ]+)|[^\W_]|(?P<marks>[\W_]+)")
_REPEATS = re.compile(r"(.)\1+")
# BERT's vocabulary lacks the first six marks. The others get their Chinese forms.
_MARKS = str.maketrans("“”‘’…—,?!:;", "「」『』⋯─，？！：；")
_PAUSE = "，"
_MAX_MARKS, _MAX_WORD_PIECES = 4, 4


class Piece(NamedTuple):
    """One utterance: a line, or a part of a long one."""

    words: Words
    span: tuple[int, int]  # of the line
    tokens: list[int]
    starts: list[int]  # each token's offset in the line
    turn: int

    @property
    def slots(self) -> list[int]:
        """The token after each slot."""
        return [bisect.bisect_left(self.starts, offset) for offset in self.words.offsets]


class Window(NamedTuple):
    tokens: NDArray[np.int64]
    turns: NDArray[np.int64]  # for each token
    slots: NDArray[np.int64]  # the token after each scored slot, or the mask that fills it

    @property
    def room_for_masks(self) -> int:
        """A possessive's mask takes two tokens."""
        return (MAX_TOKENS - len(self.tokens)) // 2


class WindowBatch(NamedTuple):
    """B windows, padded to T tokens."""

    tokens: Tensor  # [B, T]
    turns: Tensor  # [B, T]
    is_token: Tensor  # [B, T]
    slots: Tensor  # [all slots], into B × T

    def to(self, device: torch.device) -> "WindowBatch":
        return WindowBatch(*(send(tensor, device) for tensor in self))


class Tokeniser:
    def __init__(self, tokens: Sequence[str]) -> None:
        self._ids = {token: index for index, token in enumerate(tokens)}
        self.unknown, self.start, self.line_end, self.mask = (
            self._ids[f"[{name}]"] for name in ("UNK", "CLS", "SEP", "MASK")
        )

    def id_of(self, token: str) -> int:
        return self._ids.get(token, self.unknown)

    def pieces(self, document: Sequence[Segment]) -> list[list[Piece]]:
        """Each line's pieces."""
        before = [None, *(line.speaker for line in document)]
        return [
            self._line_pieces(line.text, _turn(previous, line.speaker))
            for previous, line in zip(before, document, strict=False)
        ]

    def window(self, pieces: Sequence[Piece], scored: range) -> Window:
        """Consecutive pieces. Those outside `scored` are only context."""
        tokens, turns, slots = [self.start], [UNKNOWN_TURN], []
        for index, piece in enumerate(pieces):
            if index in scored:
                slots += [len(tokens) + slot for slot in piece.slots]
            tokens += piece.tokens
            turns += [piece.turn] * len(piece.tokens)
        if tokens[-1] != self.line_end:
            tokens.append(self.line_end)
            turns.append(turns[-1])
        return Window(np.array(tokens), np.array(turns), np.array(slots, dtype=np.int64))

    def with_masks(
        self, window: Window, chosen: NDArray[np.int64], is_possessive: NDArray[np.bool_]
    ) -> Window:
        """Fill the `chosen` slots, given in order, with a mask or with a mask and 的."""
        sizes = 1 + is_possessive
        places = window.slots[chosen].repeat(sizes)
        firsts = sizes.cumsum() - sizes  # each mask's place among the new tokens
        fillers = np.full(len(places), self.id_of("的"))
        fillers[firsts] = self.mask
        return Window(
            np.insert(window.tokens, places, fillers),
            np.insert(window.turns, places, window.turns[places]),
            window.slots[chosen] + firsts,
        )

    def _line_pieces(self, text: str, turn: int) -> list[Piece]:
        parts = utterances(text)
        ends = [*(part.offsets[0] for part in parts[1:]), len(text)]
        visible, pieces, start = visible_text(text), [], 0
        for part, end in zip(parts, ends, strict=True):
            units = [(x.start(), self._encode(x)) for x in _UNIT.finditer(visible, start, end)]
            tokens = [token for _, ids in units for token in ids]
            starts = [offset for offset, ids in units for _ in ids]
            if part is parts[-1]:
                tokens.append(self.line_end)
                starts.append(end)
            pieces.append(Piece(part, (start, end), tokens, starts, turn))
            start = end
        return pieces

    def _encode(self, unit: re.Match[str]) -> list[int]:
        if unit["latin"]:
            return self._word_pieces(unicodedata.normalize("NFKC", unit[0]).lower())
        if not unit["marks"]:
            return [self.id_of(unit[0])]
        marks = _REPEATS.sub(r"\1", "".join(unit[0].split())).translate(_MARKS)
        is_inside = unit.start() > 0 and unit.end() < len(unit.string)
        # Subtitles have a space where other text has a comma.
        return [self.id_of(mark) for mark in marks[:_MAX_MARKS] or _PAUSE * is_inside]

    def _word_pieces(self, word: str) -> list[int]:
        """The longest known piece, again and again, as WordPiece does."""
        ids: list[int] = []
        while word and len(ids) < _MAX_WORD_PIECES:
            prefix = "##" if ids else ""
            known = (end for end in range(len(word), 0, -1) if prefix + word[:end] in self._ids)
            end = next(known, len(word))
            ids.append(self.id_of(prefix + word[:end]))
            word = word[end:]
        return ids


def _turn(previous: str | None, speaker: str | None) -> int:
    if previous is None or speaker is None:
        return UNKNOWN_TURN
    return SAME_SPEAKER if speaker == previous else NEW_SPEAKER


def collate_windows(windows: Sequence[Window], multiple: int = 1) -> WindowBatch:
    """The batch is padded to a `multiple` of so many tokens."""
    sizes = np.array([len(window.tokens) for window in windows])
    length = -(-sizes.max() // multiple) * multiple
    is_token = np.arange(length) < sizes[:, None]  # [B, T]
    tokens, turns = np.zeros((2, *is_token.shape), dtype=np.int64)
    tokens[is_token] = np.concatenate([window.tokens for window in windows])
    turns[is_token] = np.concatenate([window.turns for window in windows])
    slots = np.concatenate([w.slots + row * length for row, w in enumerate(windows)])
    return WindowBatch(*map(torch.from_numpy, (tokens, turns, is_token, slots)))
