"""The options that `train` gives `fairseq-train`. The recipes start with the CPU presets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pronoun_mt.prediction import formats as prediction
from pronoun_mt.recovery import formats as recovery
from pronoun_mt.recovery.networks.encoder.spec import ARCHITECTURE
from pronoun_mt.translation import formats as translation


class Size(NamedTuple):
    updates: int
    options: str


@dataclass(frozen=True)
class Preset:
    kind: str
    data_kind: str
    task: str
    options: str
    cpu: Size
    gpu: Size


_BEST_F_SCORE = """
    --criterion dropped_pronoun_cross_entropy
    --best-checkpoint-metric f_score --maximize-best-checkpoint-metric
"""
_RECOVERY = f"--arch dialogue_attention {_BEST_F_SCORE}"
RECOVERY = Preset(
    recovery.MODEL_KIND,
    recovery.DATA_KIND,
    "dropped_pronoun_recovery",
    _RECOVERY,
    cpu=Size(5000, "--lr 4e-3 --weight-decay 0.03 --max-tokens 4000"),
    gpu=Size(
        8000,
        """
        --embedding-size 192 --hidden-size 192 --classifier-size 1024 --dropout 0.1
        --lr 2e-3 --weight-decay 0.05 --max-tokens 16000
        """,
    ),
)
# The network's size is the bundle's. Small steps keep what it already knows.
_NUDGE = Size(40, "--lr 5e-4 --max-tokens 1500")
FINETUNING = Preset(RECOVERY.kind, RECOVERY.data_kind, RECOVERY.task, _RECOVERY, _NUDGE, _NUDGE)
ENCODER = replace(
    RECOVERY,
    options=f"--arch {ARCHITECTURE} {_BEST_F_SCORE} --weight-decay 0.01",
    cpu=Size(2300, "--lr 1e-3 --batch-size 4"),
    gpu=Size(10_000, "--lr 1e-3 --batch-size 32"),
)
_ENCODER_NUDGE = Size(40, "--lr 3e-4 --batch-size 2")
ENCODER_FINETUNING = replace(ENCODER, cpu=_ENCODER_NUDGE, gpu=_ENCODER_NUDGE)
TRANSLATION = Preset(
    translation.MODEL_KIND,
    translation.DATA_KIND,
    translation.TASK,
    """
    --arch transformer --encoder-normalize-before --decoder-normalize-before
    --share-decoder-input-output-embed
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1
    """,
    # A CPU gets through the data about once, so there is nothing for dropout to prevent.
    cpu=Size(
        3200,
        """
        --encoder-layers 3 --decoder-layers 2 --encoder-embed-dim 192 --encoder-ffn-embed-dim 768
        --encoder-attention-heads 4 --decoder-attention-heads 4 --dropout 0
        --lr 3e-3 --weight-decay 0.03 --max-tokens 1500 --update-freq 3
        """,
    ),
    gpu=Size(
        20_000,
        """
        --encoder-layers 6 --decoder-layers 3 --encoder-embed-dim 512 --encoder-ffn-embed-dim 2048
        --encoder-attention-heads 8 --decoder-attention-heads 8 --dropout 0.1
        --lr 1.5e-3 --weight-decay 0.05 --max-tokens 16000
        """,
    ),
)
TRANSLATION_FINETUNING = replace(
    TRANSLATION,
    cpu=Size(200, "--dropout 0 --lr 5e-4 --weight-decay 0.03 --max-tokens 1500 --update-freq 4"),
    gpu=Size(1000, "--dropout 0.1 --lr 5e-4 --weight-decay 0.03 --max-tokens 16000"),
)
PREDICTION = Preset(
    prediction.MODEL_KIND,
    prediction.DATA_KIND,
    "pronoun_prediction",
    "--arch antecedent_attention --criterion cross_entropy --weight-decay 0.05",
    cpu=Size(3000, "--lr 4e-3 --batch-size 512"),
    gpu=Size(
        5000, "--embedding-size 128 --hidden-size 256 --dropout 0.3 --lr 3e-3 --batch-size 1024"
    ),
)


def recovery_preset(overrides: Sequence[str]) -> Preset:
    """A pretrained encoder needs other options than a network that starts from nothing."""
    is_encoder = any(option.removeprefix("--arch=") == ARCHITECTURE for option in overrides)
    return ENCODER if is_encoder else RECOVERY
