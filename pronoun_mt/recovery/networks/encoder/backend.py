"""The recovery backend on a pretrained encoder. It reads each window twice.

The first reading finds the places, and guesses who is meant. The second has a mask in each likely
place, which is the question that the encoder was pretrained to answer. A small network that has
seen far more dialogue may be its partner: the two have the same slots, and make different errors.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pronoun_mt.devices import choose_gpu
from pronoun_mt.pretrained.arithmetic import has_fast_bf16
from pronoun_mt.recovery.networks.calibration import Calibration, logits_of
from pronoun_mt.recovery.networks.encoder.bundle import EncoderModel, load_encoder
from pronoun_mt.recovery.networks.encoder.network import (
    ENCODER_LABELS,
    NOTHING,
    PLAIN,
    POSSESSIVE,
    Scores,
)
from pronoun_mt.recovery.networks.encoder.tiling import CONTEXT, cut_tiles
from pronoun_mt.recovery.networks.encoder.windows import Piece, Window, collate_windows
from pronoun_mt.recovery.networks.word_backend import WordBackend
from pronoun_mt.recovery.protocol import Attended, Slots, Thresholds
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.segmentation import BREAK

# A CPU is no faster with more, and without padding a window's result is the same to the last bit.
_WINDOWS_PER_BATCH = {"cpu": 1, "cuda": 64}
_WORTH_A_MASK = 0.12  # the probability that a pronoun is missing
_SECOND_READING_WEIGHT = 0.5


class _Tile(NamedTuple):
    pieces: list[Piece]  # the whole window's
    lines: list[int]  # each piece's, into `chunk.lines`
    scored: range  # of the pieces, whichever chunk they are in
    wanted: list[int]  # those of `scored` that are this chunk's work
    window: Window

    @property
    def rows(self) -> slice:
        """The wanted ones among the window's slots."""
        counts = [len(self.pieces[index].words.offsets) for index in self.scored]
        first = self.scored.index(self.wanted[0])
        return slice(sum(counts[:first]), sum(counts[: first + len(self.wanted)]))


def load_backend(
    bundle: str | Path, base_folder: Path | None, device: str, reads_twice: bool = True
) -> "EncoderBackend":
    gpu = choose_gpu(device, torch.cuda.device_count)
    model = load_encoder(bundle, base_folder)
    model.network.freeze(quantise=gpu is None)
    if gpu is not None:
        model.network.half().cuda(gpu)
    return EncoderBackend(model, reads_twice)


class EncoderBackend:
    labels = ENCODER_LABELS

    def __init__(self, model: EncoderModel, reads_twice: bool = True) -> None:
        self._reads_twice = reads_twice
        self._network = model.network
        self._tokeniser = model.network.tokeniser
        self._device = next(model.network.parameters()).device
        partner = model.network.settings.partner
        self._partner = WordBackend(partner, str(self._device)) if partner else None
        self._calibration = model.calibration or Calibration()
        self.thresholds = Thresholds(
            model.threshold, model.translation_threshold, model.calibration is not None
        )

    @torch.inference_mode()
    def score(self, chunk: Chunk) -> Slots:
        tiles = list(self._tiles(chunk))
        read = self._read_twice if self._reads_twice else self._read
        scores = read([tile.window for tile in tiles])
        logits = [x.by_label()[tile.rows] for tile, x in zip(tiles, scores, strict=True)]
        joined = torch.cat([torch.zeros(0, len(self.labels)), *logits])  # [slots, labels]
        if self._partner:
            theirs = self._partner.score(chunk).probabilities[:, : len(self.labels)]
            joined = joined.lerp(logits_of(theirs), self._network.settings.partner_weight)

        lines, offsets, closes_clause = [], [], []
        for tile in tiles:
            for index in tile.wanted:
                words = tile.pieces[index].words
                lines += [tile.lines[index]] * len(words.offsets)
                offsets += words.offsets
                closes_clause += [word == BREAK for word in words.words] + [True]
        closes = np.array(closes_clause, np.int64)
        return Slots(
            lines=np.array(lines, np.int64),
            offsets=np.array(offsets, np.int64),
            clauses=closes.cumsum() - closes,
            probabilities=self._calibration(joined).softmax(1).numpy(),
        )

    @torch.inference_mode()
    def attention(self, chunk: Chunk, slots: Sequence[int]) -> list[list[Attended]]:
        tiles = list(self._tiles(chunk))
        places = [
            (number, row)
            for number, tile in enumerate(tiles)
            for row in range(tile.rows.start, tile.rows.stop)
        ]
        attended = []
        for number, group in itertools.groupby((places[slot] for slot in slots), lambda x: x[0]):
            batch = collate_windows([tiles[number].window]).to(self._device)
            weights = self._network.attention(batch).float().cpu()  # [slots, tokens]
            attended += [self._by_word(tiles[number], weights[row]) for _, row in group]
        return attended

    def _tiles(self, chunk: Chunk) -> Iterator[_Tile]:
        for first, (before, lines, after, _) in chunk.documents():
            before = before[-CONTEXT.before :]
            by_line = self._tokeniser.pieces([*before, *lines, *after[: CONTEXT.after]])
            pieces = [piece for line in by_line for piece in line]
            numbers = [n for n, line in enumerate(by_line, first - len(before)) for _ in line]
            for seen, scored in cut_tiles([piece.tokens for piece in pieces]):
                inside, line_of = pieces[seen], numbers[seen]
                if wanted := [i for i in scored if first <= line_of[i] < first + len(lines)]:
                    window = self._tokeniser.window(inside, scored)
                    yield _Tile(inside, line_of, scored, wanted, window)

    def _read_twice(self, windows: Sequence[Window]) -> list[Scores]:
        results = self._read(windows)
        asked, masked = [], []
        for window, scores in zip(windows, results, strict=True):
            form = scores.form.softmax(1).numpy()  # [slots, 3]
            chosen = np.flatnonzero(1 - form[:, NOTHING] > _WORTH_A_MASK)[: window.room_for_masks]
            if len(chosen):
                is_possessive = form[chosen, POSSESSIVE] > form[chosen, PLAIN]
                asked.append((scores.person, chosen))
                masked.append(self._tokeniser.with_masks(window, chosen, is_possessive))
        for (person, chosen), second in zip(asked, self._read(masked), strict=True):
            person[chosen] = person[chosen].lerp(second.person, _SECOND_READING_WEIGHT)
        return results

    def _read(self, windows: Sequence[Window]) -> list[Scores]:
        size = _WINDOWS_PER_BATCH[self._device.type]
        # Beside int8's rounding, that of bf16 between the products is small.
        in_bf16 = self._network.is_quantised and has_fast_bf16(self._device)
        results: list[Scores] = []
        for start in range(0, len(windows), size):
            members = windows[start : start + size]
            with torch.autocast("cpu", torch.bfloat16, enabled=in_bf16):
                scores = self._network(collate_windows(members).to(self._device))
            counts = [len(window.slots) for window in members]
            results += map(Scores, *(column.cpu().split(counts) for column in scores))
        return results

    def _by_word(self, tile: _Tile, weights: Tensor) -> list[Attended]:
        """Shares among the text's own tokens. A head with nothing to read rests on the others."""
        is_text = ~np.isin(tile.window.tokens, (self._tokeniser.start, self._tokeniser.line_end))
        shares = weights.numpy() * is_text
        shares /= max(shares.sum(), np.finfo(np.float32).tiny)
        attended, first = [], 1  # the first token only opens the window
        for piece, line in zip(tile.pieces, tile.lines, strict=True):
            own = shares[first : first + len(piece.tokens)]
            first += len(piece.tokens)
            words = []
            for start, end in itertools.pairwise(piece.words.offsets):
                tokens = slice(*(bisect.bisect_left(piece.starts, x) for x in (start, end)))
                words.append((start, end, float(own[tokens].sum())))
            attended.append(Attended(line, piece.span, words, float(own.sum())))
        return attended
