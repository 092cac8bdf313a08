"""The commands that made a release's stored folders, and those that use them.

Paths are relative to a copy of the release's folder.
"""

_SMALL = "--max-tokens 600 --lr 0.02"
_WORDS = f"--embedding-size 4 --classifier-size 8 {_SMALL}"

# The bundle that each run writes, with its command and its options for fairseq.
TRAINING = {
    "dialogue_attention": ("recovery recovery-data", f"--hidden-size 4 {_WORDS}"),
    "ndpr": ("recovery recovery-data", f"--arch ndpr --hidden-size 4 {_WORDS}"),
    "nrm": ("recovery recovery-data", f"--arch nrm {_WORDS}"),
    "mepr": ("recovery recovery-data", f"--arch mepr --feature-count 64 {_SMALL}"),
    "tuned-recovery": ("recovery recovery-data --finetune-from dialogue_attention", ""),
    "translation": (
        "translation translation-data",
        "--encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 16 "
        f"--encoder-ffn-embed-dim 16 --update-freq 1 {_SMALL}",
    ),
    "tuned-translation": ("translation translation-data --finetune-from translation", ""),
    "prediction": (
        "prediction french --combine-with lm",
        "--embedding-size 4 --hidden-size 4 --batch-size 64 --lr 0.02",
    ),
}
UPDATES = 60

_RECOVER = "recover chinese.txt --output-format jsonl --threshold 0.001 --model"
_TRANSLATE = "translate tagged.txt --reviewed --translator"
_PREDICT = "predict french/valid.data --model"
# For each bundle, a command that takes it as the last argument.
USES = {
    **dict.fromkeys(["dialogue_attention", "ndpr", "nrm", "mepr", "tuned-recovery"], _RECOVER),
    **dict.fromkeys(["translation", "tuned-translation"], _TRANSLATE),
    **dict.fromkeys(["prediction", "lm", "target-only-lm", "labelled-lm"], _PREDICT),
    "it": "label-it english.txt --output-format jsonl --model",
}


def training_command(name, updates):
    command, options = TRAINING[name]
    seldom = "--validate-interval 1000 --save-interval 1000"
    return f"train {command} -o {name} --max-updates {updates} --device cpu -- {options} {seldom}"
