"""The `antecedent_attention` architecture, which trains with fairseq's `cross_entropy`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from pronoun_mt.prediction.lexicon import Lexicon
from pronoun_mt.prediction.network import AntecedentNetwork, NetworkSettings


@dataclass
class AntecedentConfig(FairseqDataclass):
    embedding_size: int = field(
        default=NetworkSettings.embedding_size, metadata={"help": "size of a word embedding"}
    )
    hidden_size: int = field(
        default=NetworkSettings.hidden_size, metadata={"help": "units in each of the four LSTMs"}
    )
    dropout: float = field(default=NetworkSettings.dropout, metadata={"help": "dropout"})


@register_model("antecedent_attention", dataclass=AntecedentConfig)
class AntecedentModel(BaseFairseqModel):
    def __init__(self, network: AntecedentNetwork) -> None:
        super().__init__()
        self.network = network

    @classmethod
    def build_model(cls, cfg: AntecedentConfig, task: Any) -> "AntecedentModel":
        lexicon = Lexicon.from_json(task.state.lexicon)
        sizes = len(lexicon.source), len(lexicon.target), len(lexicon.suffixes)
        settings = NetworkSettings(*sizes, cfg.embedding_size, cfg.hidden_size, cfg.dropout)
        task.state.merge_state_dict({"network": asdict(settings)})
        return cls(AntecedentNetwork(settings))

    def forward(self, rows: Tensor) -> Tensor:
        logits: Tensor = self.network(rows)
        return logits
