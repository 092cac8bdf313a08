"""The neural predictor: the words around a slot ask which earlier noun it refers to."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from pronoun_mt.prediction import features
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.features import CANDIDATES, LEFT, PADDING, WINDOW

_GENDERS, _NUMBERS, _HEADS = 4, 3, 2


@dataclass(frozen=True)
class NetworkSettings:
    source_size: int
    target_size: int
    suffix_size: int
    embedding_size: int = 64
    hidden_size: int = 96
    dropout: float = 0.2


class AntecedentNetwork(nn.Module):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        width, hidden = settings.embedding_size, settings.hidden_size

        def table(size: int) -> nn.Embedding:
            embedding = nn.Embedding(size, width)
            nn.init.normal_(embedding.weight, std=0.1)
            return embedding

        reserved = features.UNKNOWN + 1
        self.source = table(settings.source_size + reserved)
        self.target = table(settings.target_size + reserved)
        self.suffix = table(settings.suffix_size + reserved)
        self.style, self.gender, self.number = table(2), table(_GENDERS), table(_NUMBERS)
        self.rank = table(features.MAX_RANK + 1)
        self.distance = table(features.EARLIER_SENTENCES + 1)
        self.recency = nn.Parameter(0.1 * torch.randn(CANDIDATES, width))
        # Source left and right, then target left and right. Each reads towards the slot.
        self.readers = nn.ModuleList(nn.LSTM(width, hidden, batch_first=True) for _ in range(4))
        self.local = nn.Linear(4 * hidden, 2 * hidden)
        self.candidate = nn.Linear(4 * width, hidden)
        self.query = nn.Linear(2 * hidden, _HEADS * hidden)
        self.hidden = nn.Linear(2 * hidden + _HEADS * (hidden + _GENDERS * _NUMBERS), 2 * hidden)
        self.output = nn.Linear(2 * hidden, len(FRENCH))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, rows: Tensor) -> Tensor:
        """[slots, features.WIDTH] → logits, [slots, classes]"""
        sizes = [1, WINDOW, WINDOW * features.TARGET_FIELDS, CANDIDATES * features.CANDIDATE_FIELDS]
        style, source, target, candidates = rows.long().split(sizes, 1)
        style = self.style(style)  # [N, 1, E]
        source = self.source(source)  # [N, WINDOW, E]
        target = self._french(*target.unflatten(1, (WINDOW, -1)).unbind(2)) + style
        sides = [part for w in (source, target) for part in (w[:, : LEFT + 1], w[:, LEFT:].flip(1))]
        states = [reader(side)[0][:, -1] for reader, side in zip(self.readers, sides, strict=True)]
        local = self.local(self.dropout(torch.cat(states, 1))).relu()

        antecedent = self._attend(local, candidates.unflatten(1, (CANDIDATES, -1)), style)
        hidden = self.hidden(torch.cat([local, antecedent], 1)).relu()
        logits: Tensor = self.output(self.dropout(hidden))
        return logits

    def _french(self, word: Tensor, suffix: Tensor, gender: Tensor) -> Tensor:
        vectors: Tensor = self.target(word) + self.suffix(suffix) + self.gender(gender)
        return vectors

    def _attend(self, local: Tensor, candidates: Tensor, style: Tensor) -> Tensor:
        word, suffix, gender, before, after, english, number, rank, distance = candidates.unbind(2)
        noun = self._french(word, suffix, gender) + self.source(english)
        place = (
            self.number(number) + self.rank(rank) + self.distance(distance) + self.recency + style
        )
        parts = [noun, place, self.target(before), self.target(after)]
        memory = self.candidate(torch.cat(parts, 2)).relu()  # [N, K, H]
        present = (word != PADDING)[:, None]
        scores = self.query(local).unflatten(1, (_HEADS, -1)) @ memory.mT * memory.size(2) ** -0.5
        attention = scores.float().masked_fill(~present, -1e9).softmax(2) * present  # [N, heads, K]
        # Gender and number pass through unmixed, as that is what the pronoun must agree with.
        agreement = nn.functional.one_hot(gender * _NUMBERS + number, _GENDERS * _NUMBERS)
        values = torch.cat([memory, agreement.to(memory.dtype)], 2)
        return torch.bmm(attention.to(values.dtype), values).flatten(1)
