"""The large recoverer's network: a pretrained encoder, with one head for where and one for who.

B, T, S and d are a batch's windows, their tokens, its slots, and the width of a state.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pronoun_mt.pretrained.arithmetic import has_fast_int8
from pronoun_mt.pretrained.bert import Embeddings, FrozenNorm, Layer, Pretrained
from pronoun_mt.pretrained.linear import AdaptedLinear
from pronoun_mt.recovery.networks.encoder.windows import TURNS, Tokeniser, WindowBatch
from pronoun_mt.text.pronouns import CONCRETE, PERSONAL

NOTHING, PLAIN, POSSESSIVE = FORMS = range(3)
ENCODER_LABELS = ("none", *CONCRETE)

_FORM_LOG_ODDS = (0.0, -3.0, -4.5)
_PLURAL_LOG_ODDS = -2.0


@dataclass(frozen=True)
class EncoderSettings:
    base: str = "google-bert/bert-base-chinese"
    base_checksum: str = ""
    adapted_layers: int = 8
    adapter_rank: int = 16
    classifier_size: int = 512
    pronoun_deletion: float = 0.3
    # A bundle of a network that reads words, whose scores the backend mixes in.
    partner: str = ""
    partner_weight: float = 0.0


class Scores(NamedTuple):
    form: Tensor  # [S, 3]: logits for nothing, a plain pronoun and a possessive
    person: Tensor  # [S, 10]: logits for which one it is, if there is one

    def by_label(self) -> Tensor:
        """Log probabilities of `ENCODER_LABELS`, [S, 21]."""
        nothing, plain, possessive = self.form.log_softmax(1).split(1, 1)  # each [S, 1]
        person = self.person.log_softmax(1)
        return torch.cat([nothing, plain + person, possessive + person], 1)


class EncoderNetwork(nn.Module):
    """A slot is the two states beside it. If it holds a mask, the masked-word head joins in."""

    def __init__(self, settings: EncoderSettings, base: Pretrained) -> None:
        super().__init__()
        self.settings = settings
        self.is_quantised = False
        self.tokeniser = Tokeniser(base.tokens)
        self.embeddings = Embeddings(base)
        width = self.embeddings.words.size(1)
        frozen = max(base.layers - settings.adapted_layers, 0)
        self.lower = nn.ModuleList(Layer(base, index, 0) for index in range(frozen))
        self.upper = nn.ModuleList(
            Layer(base, index, settings.adapter_rank) for index in range(frozen, base.layers)
        )
        # Added above the frozen layers, so that no gradient has to pass through them.
        self.turns = nn.Parameter(torch.zeros(len(TURNS), width))
        self.hidden = nn.Linear(2 * width, settings.classifier_size)
        self.form = nn.Linear(settings.classifier_size, len(FORMS))
        self.person = nn.Linear(settings.classifier_size, len(PERSONAL))
        self.masked_word = _MaskedWordHead(base, self.tokeniser, settings.adapter_rank)
        # Writers keep other pronouns than they drop. Training adds this for those it took out.
        self.written_bias = nn.Linear(settings.classifier_size, len(PERSONAL))
        with torch.no_grad():
            for head in (self.form, self.person, self.written_bias):
                head.weight.mul_(0.1)
            self.form.bias.copy_(torch.tensor(_FORM_LOG_ODDS))

    def quantise(self) -> None:
        """Multiply in int8 from now on, if this CPU does that fast. Training can go on."""
        if has_fast_int8() and not self.is_quantised:
            for layer in self._linear_layers():
                layer.quantise()
            self.is_quantised = True

    def freeze(self, quantise: bool) -> None:
        """Fold the adapters into the base, which is faster, and leaves nothing to train."""
        self.is_quantised = quantise and has_fast_int8()
        # One layer at a time, so that there is never a second copy of all the weights.
        for layer in self._linear_layers():
            layer.merge_adapter()
            if self.is_quantised:
                layer.quantise()

    def _linear_layers(self) -> list[AdaptedLinear]:
        layers = (module for stack in (self.lower, self.upper) for module in stack.modules())
        return [layer for layer in layers if isinstance(layer, AdaptedLinear)]

    def forward(self, batch: WindowBatch, was_written: Tensor | None = None) -> Scores:
        """`was_written`, [S], marks the slots whose pronoun training took out."""
        states = self.encode(batch).flatten(0, 1)  # [B × T, d]
        before, after = states[batch.slots - 1], states[batch.slots]  # each [S, d]
        features = functional.gelu(self.hidden(torch.cat([before, after], 1)))
        is_masked = batch.tokens.flatten()[batch.slots] == self.tokeniser.mask  # [S]
        person = self.person(features) + is_masked[:, None] * self.masked_word(after)
        if was_written is not None:
            person = person + was_written[:, None] * self.written_bias(features)
        return Scores(self.form(features).float(), person.float())

    def encode(self, batch: WindowBatch) -> Tensor:
        """The top layer's states, [B, T, d]."""
        visible = batch.is_token[:, None, None]  # [B, 1, 1, T]
        states = self._lower_states(batch, visible)
        for layer in self.upper:
            states = layer(states, visible)
        return states

    def attention(self, batch: WindowBatch) -> Tensor:
        """What each slot of one window reads in the adapted layers, [S, T]."""
        states = self._lower_states(batch, None)
        weights = []
        for layer in self.upper:
            assert isinstance(layer, Layer)
            weights.append(layer.attention(states)[0, batch.slots])
            states = layer(states, None)
        return torch.stack(weights).mean(0)

    def _lower_states(self, batch: WindowBatch, visible: Tensor | None) -> Tensor:
        with torch.no_grad():
            states: Tensor = self.embeddings(batch.tokens)
            if torch.is_autocast_enabled(states.device.type):
                states = states.to(torch.get_autocast_dtype(states.device.type))
            for layer in self.lower:
                states = layer(states, visible)
        return states + functional.embedding(batch.turns, self.turns).to(states.dtype)


class _MaskedWordHead(nn.Module):
    """The base's own head, cut down to the pronouns. A plural starts as its singular."""

    def __init__(self, base: Pretrained, tokeniser: Tokeniser, rank: int) -> None:
        super().__init__()
        rows = [tokeniser.id_of(pronoun[0]) for pronoun in PERSONAL]
        is_plural = torch.tensor([len(pronoun) > 1 for pronoun in PERSONAL])
        self.transform = base.linear("cls.predictions.transform.dense", rank=rank)
        self.norm = FrozenNorm(base, "cls.predictions.transform.LayerNorm")
        self.weight = nn.Parameter(base.weights["bert.embeddings.word_embeddings.weight"][rows])
        bias = base.weights["cls.predictions.bias"][rows]
        self.bias = nn.Parameter(bias + _PLURAL_LOG_ODDS * is_plural)

    def forward(self, states: Tensor) -> Tensor:
        features = self.norm(functional.gelu(self.transform(states)))  # [S, d]
        return functional.linear(features, self.weight, self.bias)
