"""Average the last checkpoint with the model that it was trained on from.

Usage: python blend.py CHECKPOINT EARLIER OUT LICENCE TRAINING_DATA

On the tuning sets this wins back most of what subtitles lost to the other text, at no cost to that.
"""

import sys
from pathlib import Path

import torch

from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.bundles.folders import open_model
from pronoun_mt.translation.export import export_translation
from pronoun_mt.translation.formats import MODEL_KIND, PIECE_LENGTH
from pronoun_mt.translation.weights import read_network

EARLIER_SHARE = 0.25
# Having read fiction, it does better with longer pieces than a model of subtitles does.
SETTINGS = {PIECE_LENGTH: 36}


def main(last: str, earlier: str, out: str, licence: str, training_data: str) -> None:
    checkpoint = load_checkpoint(Path(last))
    blended = {
        name: checkpoint.weights[name].float().lerp(torch.from_numpy(weight), EARLIER_SHARE)
        for name, weight in read_network(open_model(earlier, MODEL_KIND)).weights.items()
    }
    for name, weight in blended.items():  # only now, since two names share the embeddings
        checkpoint.weights[name].copy_(weight)
    details = {"licence": licence, "training_data": training_data, "settings": SETTINGS}
    export_translation(checkpoint, Path(out), details)


if __name__ == "__main__":
    main(*sys.argv[1:])
