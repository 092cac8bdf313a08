"""The `ndpr` architecture."""

from dataclasses import asdict, dataclass, field
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from pronoun_mt.recovery.ndpr import NDPR, NDPRSettings
from pronoun_mt.recovery.passages import Batch


@dataclass
class NDPRConfig(FairseqDataclass):
    embedding_size: int = field(
        default=NDPRSettings.embedding_size, metadata={"help": "size of a word embedding"}
    )
    hidden_size: int = field(
        default=NDPRSettings.hidden_size, metadata={"help": "GRU units in each direction"}
    )
    classifier_size: int = field(
        default=NDPRSettings.classifier_size, metadata={"help": "the classifier's hidden units"}
    )
    dropout: float = field(
        default=NDPRSettings.dropout, metadata={"help": "dropout in the classifier"}
    )


@register_model("ndpr", dataclass=NDPRConfig)
class NDPRModel(BaseFairseqModel):
    def __init__(self, network: NDPR) -> None:
        super().__init__()
        self.network = network

    @classmethod
    def build_model(cls, cfg: NDPRConfig, task: Any) -> "NDPRModel":
        settings = NDPRSettings(
            len(task.state.vocabulary),
            len(task.state.labels),
            cfg.embedding_size,
            cfg.hidden_size,
            cfg.classifier_size,
            cfg.dropout,
        )
        network = task.base.network if task.base else NDPR(settings)
        task.state.merge_state_dict({"network": asdict(network.settings)})
        return cls(network)

    def forward(self, **batch: Any) -> Tensor:
        logits: Tensor = self.network(Batch(**batch))
        return logits
