"""NDPR (Yang et al., 2019), and the paper's ablations. Equation numbers are the paper's."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from pronoun_mt.recovery.networks.network import (
    UNKNOWN_SPEAKER,
    Network,
    context_of,
    expect_few_pronouns,
    padded,
    scored_rows,
)
from pronoun_mt.recovery.networks.passages import Batch

# The paper's NDPR, NDPR-S, NDPR-W and BiGRU.
ATTENTIONS = ("both", "sentence", "word", "none")


@dataclass(frozen=True)
class NDPRSettings:
    vocabulary_size: int
    label_count: int
    embedding_size: int = 128
    hidden_size: int = 160  # in each direction
    classifier_size: int = 256
    dropout: float = 0.1
    attention: str = "both"
    pronoun_centred: bool = False  # PC-BiGRU

    def __post_init__(self) -> None:
        if self.attention not in ATTENTIONS:
            raise ValueError(f"the attention must be one of {', '.join(ATTENTIONS)}")


class NDPR(Network):
    settings: NDPRSettings

    def __init__(self, settings: NDPRSettings) -> None:
        super().__init__(settings)
        width, attends = 2 * settings.hidden_size, settings.attention != "none"
        self.embedding = nn.Embedding(settings.vocabulary_size, settings.embedding_size)
        self.encoder = nn.GRU(settings.embedding_size, settings.hidden_size, bidirectional=True)
        if attends:
            # Added to a context utterance's memories. The unknown speaker adds nothing.
            self.speaker = nn.Embedding(3, width, padding_idx=UNKNOWN_SPEAKER)
            nn.init.zeros_(self.speaker.weight)
        if settings.attention == "both":
            self.update = nn.Linear(2 * width, width)
        if settings.attention in ("both", "word"):
            # Equation 5's weights. Its bias would cancel in the softmax.
            self.word_relevance = nn.Parameter(torch.full((width,), width**-0.5))
        self.hidden = nn.Linear((1 + attends) * width, settings.classifier_size)
        self.output = nn.Linear(settings.classifier_size, settings.label_count)
        self.dropout = nn.Dropout(settings.dropout)
        nn.init.normal_(self.embedding.weight, std=0.1)
        expect_few_pronouns(self.output)

    def attend(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        cw, cs = self._encode(batch)  # [P, W, 2d], [P, U, 2d]
        passage = torch.arange(len(cw), device=cw.device)[:, None]
        h = cw[passage, batch.slots]  # [P, S, 2d]
        if self.settings.pronoun_centred:
            before, size = (batch.slots - 1).clamp_min(0), self.settings.hidden_size
            utterance = batch.utterance_of.gather(1, batch.slots)
            follows = (batch.utterance_of.gather(1, before) == utterance) & (batch.slots > 0)
            h = torch.cat([cw[passage, before, :size] * follows[:, :, None], h[:, :, size:]], 2)
        attention = None
        if self.settings.attention != "none":
            referent, attention = self._referent(batch, h, cw, cs)
            h = torch.cat([h, referent], 2)

        # Equations 9 and 10
        return self.output(self.dropout(self.hidden(scored_rows(h, batch)).tanh())), attention

    def _referent(self, batch: Batch, h: Tensor, cw: Tensor, cs: Tensor) -> tuple[Tensor, Tensor]:
        distance, in_window, relation = context_of(batch)  # all [P, S, U]
        in_context = in_window & (distance != 0)
        utterance_of = batch.utterance_of[:, None].expand(-1, h.size(1), -1)  # [P, S, W]
        speaker = self.speaker.weight * (torch.arange(3, device=h.device) > 0)[:, None]

        def speakers(shares: Tensor) -> Tensor:
            by_relation = shares.new_zeros(*h.shape[:2], 3).scatter_add(2, relation, shares)
            return by_relation.to(speaker.dtype) @ speaker

        if self.settings.attention == "word":
            # With no utterance singled out, all the context's words compete in one softmax.
            allowed = in_context.gather(2, utterance_of) & batch.is_word[:, None]
            scores = ((h * self.word_relevance) @ cw.mT).float()
            words = scores.masked_fill(~allowed, -1e9).softmax(2) * allowed
            shares = words.new_zeros(in_context.shape).scatter_add(2, utterance_of, words)
            return words.to(cw.dtype) @ cw + speakers(shares), words

        # Equations 1–3. Unscaled, the dot product saturates the softmax and training collapses.
        relevance = h @ cs.mT + (h @ speaker.T).gather(2, relation)
        relevance = relevance.float() * h.size(2) ** -0.5
        shares = relevance.masked_fill(~in_context, -1e9).softmax(2) * in_context
        who = speakers(shares)
        s = shares.to(cs.dtype) @ cs + who
        if self.settings.attention == "sentence":
            evenly = shares / batch.lengths[:, None].clamp_min(1)
            return s, evenly.gather(2, utterance_of) * batch.is_word[:, None]

        # Equation 4
        hs = self.update(torch.cat([h, s], 2))

        # Equations 5–8, against all of the passage's words at once
        scores = ((hs * self.word_relevance) @ cw.mT).float()
        scores = scores.masked_fill(~batch.is_word[:, None], -torch.inf)
        words = _weigh_words(scores, utterance_of, shares)
        return words.to(cw.dtype) @ cw + who, words

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Word-level and sentence-level memories. Each utterance goes through the GRU once."""
        packed = PackedSequence(self.embedding(batch.words), torch.tensor(batch.step_sizes))
        states, final = self.encoder(packed)
        cw = padded(states.data, batch.word_places, batch.is_word.shape)
        cs = padded(torch.cat([final[0], final[1]], 1), batch.utterance_places, batch.lengths.shape)
        return cw, cs


def _weigh_words(scores: Tensor, utterance_of: Tensor, sentence_attention: Tensor) -> Tensor:
    """A softmax within each utterance, times that utterance's share of the attention."""
    empty = torch.zeros_like(sentence_attention)
    peak = empty.scatter_reduce(2, utterance_of, scores.detach(), "amax", include_self=False)
    exponentials = (scores - peak.gather(2, utterance_of)).exp()
    totals = empty.scatter_add(2, utterance_of, exponentials).clamp_min(1e-9)
    return exponentials * (sentence_attention / totals).gather(2, utterance_of)
