"""The built-in recoverer's network: each slot attends to the words of its whole window.

Unlike NDPR, it knows how far back an utterance is, spells its words, and has several heads.
The memories depend on one utterance each, so a line sees its window and nothing beyond.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from pronoun_mt.recovery.networks.network import (
    Network,
    context_of,
    expect_few_pronouns,
    padded,
    scored_rows,
)
from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.recovery.networks.vocabulary import END_ID
from pronoun_mt.recovery.networks.word_spec import AFTER, BEFORE
from pronoun_mt.text.pronouns import CONCRETE

_HEADS = 4
_UNSEEN = -1e4  # a score that no softmax notices, and that half precision holds
_BIAS_GAIN = 4  # lets the few position biases move as fast as the matrices
_MAX_CHARACTERS = 8192


@dataclass(frozen=True)
class DialogueSettings:
    vocabulary_size: int
    label_count: int
    embedding_size: int = 96
    hidden_size: int = 80  # in each direction; the network is twice as wide
    classifier_size: int = 320
    dropout: float = 0.0
    attention_layers: int = 2
    pronoun_deletion: float = 0.4
    pause_deletion: float = 0.15


class _Window(NamedTuple):
    memories: Tensor  # [P, W, d]
    membership: Tensor  # [P, W, U + 1]: each word's utterance, one-hot. Padding has the last
    distance: Tensor  # [P, S, U + 1], from 0 for the earliest in sight
    relation: Tensor  # [P, S, U + 1]
    in_sight: Tensor  # [P, S, U + 1]


class DialogueNetwork(Network):
    reads_characters = True
    settings: DialogueSettings
    spelling: Tensor

    def __init__(self, settings: DialogueSettings) -> None:
        super().__init__(settings)
        width, size = 2 * settings.hidden_size, settings.embedding_size
        self.embedding = nn.Embedding(settings.vocabulary_size, size)
        # One row for each character that starts a word, and one for each that ends one.
        self.characters = nn.Embedding(min(2 * settings.vocabulary_size, _MAX_CHARACTERS), size)
        self.register_buffer(
            "spelling", torch.zeros(settings.vocabulary_size, 2, dtype=torch.int32)
        )
        self.widen = nn.Linear(size, width)
        self.gate = nn.Linear(3 * width, 2 * width)
        self.mix = nn.Linear(width, width)
        self.encoder = nn.GRU(width, settings.hidden_size, bidirectional=True)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(4))
        self.layers = nn.ModuleList(_Layer(settings) for _ in range(settings.attention_layers))
        self.output = nn.Linear(width, settings.label_count)
        self.deleted = nn.Linear(width, len(CONCRETE))
        for table in (self.embedding, self.characters):
            nn.init.normal_(table.weight, std=0.05)
        nn.init.normal_(self.widen.weight, std=4 * size**-0.5)
        nn.init.zeros_(self.deleted.weight)
        expect_few_pronouns(self.output)

    def learn_vocabulary(self, words: Sequence[str]) -> None:
        rows: dict[tuple[int, str], int] = {}
        ends = [[rows.setdefault((end, word[end]), len(rows)) for end in (0, -1)] for word in words]
        self.spelling.copy_(torch.tensor(ends).clamp_max(self.characters.num_embeddings - 1))

    def attend(self, batch: Batch) -> tuple[Tensor, Tensor]:
        states = padded(self._encode(batch), batch.word_places, batch.is_word.shape)  # [P, W, d]
        window = _window(batch, self.norms[2](states))
        x = states.gather(1, batch.slots[:, :, None].expand(-1, -1, states.size(2)))  # [P, S, d]
        attentions = []
        for layer in self.layers:
            x, attention = layer(x, window)
            attentions.append(attention.detach().mean(1))
        features = self.norms[3](scored_rows(x, batch))
        logits = self.output(features)
        if self.training:
            # A pronoun that training took out has labels of its own, since a writer kept it. They
            # share their weights with the dropped ones, which so learn who is being spoken of.
            deleted = logits[:, 1 : 1 + len(CONCRETE)] + self.deleted(features)
            logits = torch.cat([logits, deleted], 1)
        return logits, torch.stack(attentions).mean(0)

    def _encode(self, batch: Batch) -> Tensor:
        """A gated convolution and a BiGRU within each utterance, in the batch's packed order."""
        spelt = self.characters(self.spelling[batch.words]).sum(1)
        x = self.widen(self.embedding(batch.words) + spelt)
        triples = functional.pad(self.norms[0](x), (0, 0, 0, 1)).index_select(0, _neighbours(batch))
        x = x + self.mix(functional.glu(self.gate(triples.view(len(x), -1))))
        states, _ = self.encoder(PackedSequence(self.norms[1](x), torch.tensor(batch.step_sizes)))
        encoded: Tensor = x + states.data
        return encoded


class _Layer(nn.Module):
    def __init__(self, settings: DialogueSettings) -> None:
        super().__init__()
        width = 2 * settings.hidden_size
        self.head_size = -(-width // _HEADS)
        inner = _HEADS * self.head_size
        self.norm = nn.LayerNorm(width)
        self.query, self.key_and_value = nn.Linear(width, inner), nn.Linear(width, 2 * inner)
        self.merge = nn.Linear(inner, width)
        # The heads start on the slot's own utterance, the one before, the near and the whole.
        places = torch.arange(-BEFORE, AFTER + 1)[:, None] - torch.tensor([0, -1, 0, 0])
        slopes = torch.tensor([2, 1, 0.5, 0.1])
        self.by_distance = nn.Parameter((-places.abs() * slopes / _BIAS_GAIN).flatten())
        self.by_speaker = nn.Parameter(torch.zeros(3 * _HEADS))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, settings.classifier_size),
            nn.ReLU(),
            nn.Linear(settings.classifier_size, width),
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, x: Tensor, window: _Window) -> tuple[Tensor, Tensor]:
        shape = (_HEADS, self.head_size)
        query = self.query(self.norm(x)).unflatten(2, shape).transpose(1, 2) * self.head_size**-0.5
        pairs = self.key_and_value(window.memories).unflatten(2, (2, *shape))
        key, value = pairs.permute(2, 0, 3, 1, 4)  # each [P, heads, W, head size]
        bias = functional.embedding(window.distance, self.by_distance.view(-1, _HEADS))
        bias = bias + functional.embedding(window.relation, self.by_speaker.view(-1, _HEADS))
        bias = (
            (_BIAS_GAIN * bias).permute(0, 3, 1, 2).masked_fill(~window.in_sight[:, None], _UNSEEN)
        )
        # The bias is by utterance. As more columns of one product, it is never spread over words.
        membership = window.membership[:, None].expand(-1, _HEADS, -1, -1)
        scores = torch.cat([query, bias], 3) @ torch.cat([key, membership], 3).mT
        attention = scores.softmax(3)  # [P, heads, S, W]
        x = x + self.dropout(self.merge((attention @ value).transpose(1, 2).flatten(2)))
        return x + self.dropout(self.feed_forward(x)), attention


def _window(batch: Batch, memories: Tensor) -> _Window:
    count = batch.lengths.size(1)
    distance, in_sight, relation = (functional.pad(x, (0, 1)) for x in context_of(batch))
    utterance = batch.utterance_of.masked_fill(~batch.is_word, count)
    membership = utterance[:, :, None] == torch.arange(count + 1, device=memories.device)
    distance = (distance + BEFORE).clamp(0, BEFORE + AFTER)
    return _Window(memories, membership.to(memories.dtype), distance, relation, in_sight)


def _neighbours(batch: Batch) -> Tensor:
    """For each packed word: the word before, itself and the next. Past an edge is one more row."""
    count = len(batch.words)
    own = torch.arange(count, device=batch.words.device)
    packed = own.new_full((batch.is_word.numel() + 2,), count).index_copy(
        0, batch.word_places + 1, own
    )
    ends = functional.pad(batch.words, (0, 1), value=END_ID) == END_ID
    before, after = packed[batch.word_places], packed[batch.word_places + 2]
    sides = before.masked_fill(ends[before], count), after.masked_fill(ends[:-1], count)
    return torch.stack([sides[0], own, sides[1]], 1).flatten()
