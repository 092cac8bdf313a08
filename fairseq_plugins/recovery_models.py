"""The recovery architectures: our two, the paper's NDPR, and its two baselines."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar

from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from pronoun_mt.pretrained.base import checksum_of, load_base
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery.networks.architectures import ARCHITECTURES, build_network
from pronoun_mt.recovery.networks.baselines import MEPRSettings, NRMSettings
from pronoun_mt.recovery.networks.dialogue import DialogueSettings
from pronoun_mt.recovery.networks.encoder.network import (
    ENCODER_LABELS,
    EncoderNetwork,
    EncoderSettings,
    Scores,
)
from pronoun_mt.recovery.networks.encoder.spec import ARCHITECTURE
from pronoun_mt.recovery.networks.encoder.windows import WindowBatch
from pronoun_mt.recovery.networks.ndpr import ATTENTIONS, NDPRSettings
from pronoun_mt.recovery.networks.network import Network
from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.recovery.networks.word_vectors import load_word_vectors

_HELP = {
    "embedding_size": "size of a word embedding",
    "hidden_size": "GRU units in each direction",
    "classifier_size": "the classifier's hidden units",
    "dropout": "dropout above the encoder",
    "attention": f"the levels of attention: {', '.join(ATTENTIONS)}",
    "pronoun_centred": "encode a slot as PC-BiGRU does",
    "attention_layers": "layers of attention over the window",
    "pronoun_deletion": "the share of written pronouns that training takes out",
    "pause_deletion": "the share of pauses that training takes out",
    "adapted_layers": "how many of the top layers get adapters",
    "adapter_rank": "the rank of each adapter",
    "feature_count": "the size of the hashed feature table",
}


def _option(settings: type, name: str) -> Any:
    return field(default=getattr(settings, name), metadata={"help": _HELP[name]})


@dataclass
class _EmbeddingConfig(FairseqDataclass):
    word_vectors: str = field(
        default="", metadata={"help": "start from these embeddings, in word2vec's text format"}
    )


@dataclass
class DialogueConfig(_EmbeddingConfig):
    embedding_size: int = _option(DialogueSettings, "embedding_size")
    hidden_size: int = _option(DialogueSettings, "hidden_size")
    classifier_size: int = _option(DialogueSettings, "classifier_size")
    dropout: float = _option(DialogueSettings, "dropout")
    attention_layers: int = _option(DialogueSettings, "attention_layers")
    pronoun_deletion: float = _option(DialogueSettings, "pronoun_deletion")
    pause_deletion: float = _option(DialogueSettings, "pause_deletion")


@dataclass
class NDPRConfig(_EmbeddingConfig):
    embedding_size: int = _option(NDPRSettings, "embedding_size")
    hidden_size: int = _option(NDPRSettings, "hidden_size")
    classifier_size: int = _option(NDPRSettings, "classifier_size")
    dropout: float = _option(NDPRSettings, "dropout")
    attention: str = _option(NDPRSettings, "attention")
    pronoun_centred: bool = _option(NDPRSettings, "pronoun_centred")


@dataclass
class NRMConfig(_EmbeddingConfig):
    embedding_size: int = _option(NRMSettings, "embedding_size")
    classifier_size: int = _option(NRMSettings, "classifier_size")
    dropout: float = _option(NRMSettings, "dropout")


@dataclass
class MEPRConfig(FairseqDataclass):
    feature_count: int = _option(MEPRSettings, "feature_count")


@dataclass
class EncoderConfig(FairseqDataclass):
    encoder: str = field(
        default=EncoderSettings.base, metadata={"help": "a BERT model on the hub, or its folder"}
    )
    adapted_layers: int = _option(EncoderSettings, "adapted_layers")
    adapter_rank: int = _option(EncoderSettings, "adapter_rank")
    classifier_size: int = _option(EncoderSettings, "classifier_size")
    pronoun_deletion: float = _option(EncoderSettings, "pronoun_deletion")


class _RecoveryModel(BaseFairseqModel):
    architecture: ClassVar[str]

    def __init__(self, network: Network | EncoderNetwork) -> None:
        super().__init__()
        self.network = network

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "_RecoveryModel":
        """A bundle that is being fine-tuned keeps its own architecture and sizes."""
        architecture = task.base_architecture or cls.architecture
        network = task.base.network if task.base else cls._new_network(cfg, task.state)
        task.state.merge_state_dict(
            {"architecture": architecture, "network": asdict(network.settings)}
        )
        if isinstance(network, EncoderNetwork):
            task.state.merge_state_dict({"vocabulary": [], "labels": list(ENCODER_LABELS)})
        task.network = network
        return cls(network)

    @classmethod
    def _new_network(cls, cfg: Any, state: Any) -> Network | EncoderNetwork:
        names = (option.name for option in fields(ARCHITECTURES[cls.architecture][1]))
        sizes = {"vocabulary_size": len(state.vocabulary), "label_count": len(state.labels)}
        network = build_network(
            cls.architecture, {n: getattr(cfg, n) for n in names if n in _HELP} | sizes
        )
        network.learn_vocabulary(state.vocabulary)
        if vectors := getattr(cfg, "word_vectors", ""):
            for table in network.word_embeddings():
                load_word_vectors(Path(vectors), state.vocabulary, table.weight)
        return network

    def forward(self, **batch: Any) -> Tensor | Scores:
        if not isinstance(self.network, EncoderNetwork):
            logits: Tensor = self.network(Batch(**batch))
            return logits
        was_written = batch.pop("was_written")
        if was_written.is_cpu:  # fairseq chooses the device only after it has built the model
            self.network.quantise()
        scores: Scores = self.network(WindowBatch(**batch), was_written)
        return scores


@register_model("dialogue_attention", dataclass=DialogueConfig)
class DialogueModel(_RecoveryModel):
    architecture = "dialogue_attention"


@register_model(ARCHITECTURE, dataclass=EncoderConfig)
class PretrainedEncoderModel(_RecoveryModel):
    architecture = ARCHITECTURE

    @classmethod
    def _new_network(cls, cfg: Any, state: Any) -> EncoderNetwork:
        name = str(Path(cfg.encoder).resolve()) if Path(cfg.encoder).is_dir() else cfg.encoder
        base = load_base(name, given_base_folder())
        sizes = {x.name: getattr(cfg, x.name) for x in fields(EncoderSettings) if x.name in _HELP}
        return EncoderNetwork(EncoderSettings(name, checksum_of(base), **sizes), base)


@register_model("ndpr", dataclass=NDPRConfig)
class NDPRModel(_RecoveryModel):
    architecture = "ndpr"


@register_model("nrm", dataclass=NRMConfig)
class NRMModel(_RecoveryModel):
    architecture = "nrm"


@register_model("mepr", dataclass=MEPRConfig)
class MEPRModel(_RecoveryModel):
    architecture = "mepr"
