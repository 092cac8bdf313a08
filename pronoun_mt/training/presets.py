"""The options that `train` gives `fairseq-train`. They suit a CPU, and made the built-in models."""

from dataclasses import dataclass

from pronoun_mt.prediction import formats as prediction
from pronoun_mt.recovery import formats as recovery
from pronoun_mt.translation import formats as translation


@dataclass(frozen=True)
class Preset:
    kind: str
    data_kind: str
    task: str
    updates: int
    options: str


RECOVERY = Preset(
    recovery.MODEL_KIND,
    recovery.DATA_KIND,
    "dropped_pronoun_recovery",
    updates=4000,
    options="""
        --arch ndpr --criterion dropped_pronoun_cross_entropy
        --best-checkpoint-metric f_score --maximize-best-checkpoint-metric
        --lr 3e-3 --weight-decay 0.01 --max-tokens 6000 --required-batch-size-multiple 1
    """,
)
TRANSLATION = Preset(
    translation.MODEL_KIND,
    translation.DATA_KIND,
    "pronoun_aware_translation",
    updates=3200,
    # A CPU gets through the data about once, so there is nothing for dropout to prevent.
    options="""
        --arch transformer --encoder-layers 3 --decoder-layers 2
        --encoder-embed-dim 256 --encoder-ffn-embed-dim 1024
        --encoder-attention-heads 4 --decoder-attention-heads 4
        --encoder-normalize-before --decoder-normalize-before
        --share-decoder-input-output-embed --dropout 0
        --criterion label_smoothed_cross_entropy --label-smoothing 0.1
        --lr 3e-3 --weight-decay 0.03 --max-tokens 1500 --update-freq 3
    """,
)
PREDICTION = Preset(
    prediction.MODEL_KIND,
    prediction.DATA_KIND,
    "pronoun_prediction",
    updates=3000,
    options="""
        --arch antecedent_attention --criterion cross_entropy
        --lr 4e-3 --weight-decay 0.05 --batch-size 512
    """,
)
