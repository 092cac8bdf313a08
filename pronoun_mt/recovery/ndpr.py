"""NDPR (Yang et al., 2019). Equation numbers are the paper's."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from pronoun_mt.recovery.chunks import AFTER, BEFORE
from pronoun_mt.recovery.passages import Batch

_UNKNOWN_SPEAKER, _SAME_SPEAKER, _OTHER_SPEAKER = range(3)


@dataclass(frozen=True)
class NDPRSettings:
    vocabulary_size: int
    label_count: int
    embedding_size: int = 128
    hidden_size: int = 160  # in each direction
    classifier_size: int = 256
    dropout: float = 0.1


class NDPR(nn.Module):
    """Labels the slot before each word. The end token gives a slot after the last word too."""

    def __init__(self, settings: NDPRSettings) -> None:
        super().__init__()
        self.settings = settings
        width = 2 * settings.hidden_size
        self.embedding = nn.Embedding(settings.vocabulary_size, settings.embedding_size)
        self.encoder = nn.GRU(settings.embedding_size, settings.hidden_size, bidirectional=True)
        # Added to a context utterance's memories. The unknown speaker adds nothing.
        self.speaker = nn.Embedding(3, width, padding_idx=_UNKNOWN_SPEAKER)
        self.update = nn.Linear(2 * width, width)
        # Equation 5's weights. Its bias would cancel in the softmax.
        self.word_relevance = nn.Parameter(torch.full((width,), width**-0.5))
        self.hidden = nn.Linear(2 * width, settings.classifier_size)
        self.output = nn.Linear(settings.classifier_size, settings.label_count)
        self.dropout = nn.Dropout(settings.dropout)
        nn.init.normal_(self.embedding.weight, std=0.1)
        nn.init.zeros_(self.speaker.weight)

    def forward(self, batch: Batch) -> Tensor:
        """Logits, [scored slots, labels], in reading order."""
        cw, cs = self._encode(batch)  # [P, W, 2d], [P, U, 2d]
        passage = torch.arange(len(cw), device=cw.device)[:, None]
        h = cw[passage, batch.slots]  # [P, S, 2d]
        in_context, relation = _context(batch)  # both [P, S, U]

        # Equations 1–3. Unscaled, the dot product saturates the softmax and training collapses.
        speaker = self.speaker.weight * (torch.arange(3, device=h.device) > 0)[:, None]
        relevance = h @ cs.mT + (h @ speaker.T).gather(2, relation)
        relevance = relevance.float() * h.size(2) ** -0.5
        sentence_attention = relevance.masked_fill(~in_context, -1e9).softmax(2) * in_context
        by_relation = sentence_attention.new_zeros(*h.shape[:2], 3)
        speakers = by_relation.scatter_add(2, relation, sentence_attention) @ speaker
        s = sentence_attention @ cs + speakers

        # Equation 4
        hs = self.update(torch.cat([h, s], 2))

        # Equations 5–8, against all of the passage's words at once: [P, S, W]
        utterance_of = batch.utterance_of[:, None].expand(-1, h.size(1), -1)
        scores = ((hs * self.word_relevance) @ cw.mT).float()
        scores = scores.masked_fill(~batch.is_word[:, None], -torch.inf)
        w = _weigh_words(scores, utterance_of, sentence_attention) @ cw + speakers

        # Equations 9 and 10
        features = torch.cat([h, w], 2).flatten(0, 1).index_select(0, batch.slot_places)
        logits: Tensor = self.output(self.dropout(self.hidden(features).tanh()))
        return logits

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Word-level and sentence-level memories. Each utterance goes through the GRU once."""
        packed = PackedSequence(self.embedding(batch.words), torch.tensor(batch.step_sizes))
        states, final = self.encoder(packed)
        cw = _place(states.data, batch.word_places, batch.is_word.shape)
        cs = _place(torch.cat([final[0], final[1]], 1), batch.utterance_places, batch.lengths.shape)
        return cw, cs


def _place(rows: Tensor, places: Tensor, shape: torch.Size) -> Tensor:
    padded = rows.new_zeros(shape.numel(), rows.size(1)).index_copy_(0, places, rows)
    return padded.view(*shape, -1)


def _context(batch: Batch) -> tuple[Tensor, Tensor]:
    """Which utterances each slot may attend to, and how their speakers relate to its own."""
    own = batch.utterance_of.gather(1, batch.slots)
    distance = torch.arange(batch.lengths.size(1), device=own.device) - own[:, :, None]
    in_context = (distance >= -BEFORE) & (distance <= AFTER) & (distance != 0)
    mine, theirs = batch.speakers.gather(1, own)[:, :, None], batch.speakers[:, None]
    relation = torch.where(mine == theirs, _SAME_SPEAKER, _OTHER_SPEAKER)
    relation = relation.masked_fill((mine == 0) | (theirs == 0), _UNKNOWN_SPEAKER)
    return in_context & (batch.lengths[:, None] > 0), relation


def _weigh_words(scores: Tensor, utterance_of: Tensor, sentence_attention: Tensor) -> Tensor:
    """A softmax within each utterance, times that utterance's share of the attention."""
    empty = torch.zeros_like(sentence_attention)
    peak = empty.scatter_reduce(2, utterance_of, scores.detach(), "amax", include_self=False)
    exponentials = (scores - peak.gather(2, utterance_of)).exp()
    totals = empty.scatter_add(2, utterance_of, exponentials).clamp_min(1e-9)
    return exponentials * (sentence_attention / totals).gather(2, utterance_of)
