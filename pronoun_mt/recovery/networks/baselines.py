"""The two systems that the NDPR paper compares with, as far as it describes them."""

import math
import zlib
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import rjieba
import torch
from torch import Tensor, nn

from pronoun_mt.recovery.networks.network import (
    PRONOUN_LOG_ODDS,
    Network,
    context_of,
    padded,
    scored_rows,
)
from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.recovery.networks.vocabulary import END_ID
from pronoun_mt.recovery.protocol import NO_PRONOUN
from pronoun_mt.text.pronouns import PERSONAL

_REACH = 3  # words on each side of a slot
_PRIME = 1_000_003


@dataclass(frozen=True)
class NRMSettings:
    vocabulary_size: int
    label_count: int
    embedding_size: int = 128
    classifier_size: int = 256
    dropout: float = 0.1


class NRM(Network):
    """Zhang et al. (2016): over a window of words, one perceptron for where and one for which."""

    def __init__(self, settings: NRMSettings) -> None:
        super().__init__(settings)
        self.where, self.which = (_perceptron(settings, n) for n in (1, settings.label_count - 1))

    def attend(self, batch: Batch) -> tuple[Tensor, None]:
        window = scored_rows(_windows(batch), batch)
        where, which = self.where(window).float(), self.which(window).float()
        pronouns = PRONOUN_LOG_ODDS + where + which.log_softmax(1)
        return torch.cat([torch.zeros_like(where), pronouns], 1), None


def _perceptron(settings: NRMSettings, outputs: int) -> nn.Module:
    embedding = nn.Embedding(settings.vocabulary_size, settings.embedding_size)
    nn.init.normal_(embedding.weight, std=0.1)
    layers = OrderedDict[str, nn.Module](
        embedding=embedding,
        join=nn.Flatten(),
        hidden=nn.Linear(2 * _REACH * settings.embedding_size, settings.classifier_size),
        activation=nn.Tanh(),
        dropout=nn.Dropout(settings.dropout),
        output=nn.Linear(settings.classifier_size, outputs),
    )
    return nn.Sequential(layers)


@dataclass(frozen=True)
class MEPRSettings:
    vocabulary_size: int
    label_count: int
    feature_count: int = 1 << 17


class MEPR(Network):
    """Yang et al. (2015): maximum entropy over words, tags and the pronouns written nearby.

    The features are hashed. The original's parse features are left out, since we have no parser.
    """

    tags: Tensor
    persons: Tensor

    def __init__(self, settings: MEPRSettings) -> None:
        super().__init__(settings)
        self.weights = nn.EmbeddingBag(settings.feature_count, settings.label_count, mode="sum")
        nn.init.zeros_(self.weights.weight)
        prior = torch.full(
            (settings.label_count,), PRONOUN_LOG_ODDS - math.log(settings.label_count)
        )
        self.bias = nn.Parameter(prior.index_fill(0, torch.tensor(NO_PRONOUN), 0))
        for table in ("tags", "persons"):
            self.register_buffer(table, torch.zeros(settings.vocabulary_size, dtype=torch.long))

    def learn_vocabulary(self, words: Sequence[str]) -> None:
        tags = ("".join(tag for _, tag in rjieba.tag(word, False)) for word in words)
        self.tags.copy_(torch.tensor([zlib.crc32(tag.encode()) for tag in tags]))
        self.persons.copy_(torch.tensor([(*PERSONAL, word).index(word) for word in words]))

    def attend(self, batch: Batch) -> tuple[Tensor, None]:
        window = scored_rows(_windows(batch), batch)
        words, tags = list(window.T), list(self.tags[window].T)
        before, after = _REACH - 1, _REACH
        own, previous, turn = (scored_rows(x, batch) for x in self._nearby_pronouns(batch))
        templates = [
            *([word] for word in words[1:]),
            *([tag] for tag in tags),
            words[before : after + 1],
            words[after : after + 2],
            tags[before : after + 1],
            tags[before : after + 2],
            tags[after:],
            [words[before], tags[after]],
            [own, tags[after]],
            [own, words[before]],
            [previous, turn, words[before]],
        ]
        features = []
        for number, parts in enumerate(templates):
            key = torch.full_like(own, number)
            for part in parts:
                key = (key * _PRIME + part) % (2**31 - 1)
            features.append(key % self.settings.feature_count)
        return self.weights(torch.stack(features, 1)) + self.bias, None

    def _nearby_pronouns(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The last before each slot in its utterance, the last in the one before, and the turn."""
        persons, nobody = self.persons[_words(batch)], len(PERSONAL)
        places = torch.arange(persons.size(1), device=persons.device)
        own = batch.utterance_of.gather(1, batch.slots)[:, :, None]
        earlier = (persons != nobody)[:, None] & (places < batch.slots[:, :, None])

        def last(back: int) -> Tensor:
            allowed = earlier & (batch.utterance_of[:, None] == own - back)
            return persons.gather(1, (allowed * places).amax(2)).where(allowed.any(2), nobody)

        distance, _, relation = context_of(batch)
        return last(0), last(1), (relation * (distance == -1)).sum(2)


def _words(batch: Batch) -> Tensor:
    return padded(batch.words[:, None], batch.word_places, batch.is_word.shape)[:, :, 0]


def _windows(batch: Batch) -> Tensor:
    """The words around each slot, [P, S, 2 × reach]. Outside its utterance is the end token."""
    words = _words(batch)
    places = batch.slots[:, :, None] + torch.arange(-_REACH, _REACH, device=words.device)
    inside = places.clamp(0, words.size(1) - 1)
    passage = torch.arange(len(words), device=words.device)[:, None, None]
    own = batch.utterance_of.gather(1, batch.slots)[:, :, None]
    visible = (inside == places) & batch.is_word[passage, inside]
    return words[passage, inside].where(
        visible & (batch.utterance_of[passage, inside] == own), END_ID
    )
