"""The large recoverer against the same weights in plain float32 transformers.

Usage: python eval/recovery_speed.py SET [--model BUNDLE] [--lines N]. A SET is a path, less .zh.

The baseline reads a line at a time with its window, and is timed on the first N lines. A window
doesn't depend on the batch size, so its F1 is taken with each window read once.
"""

import argparse
import resource
import time
from collections.abc import Sequence

import torch
from mzprt import LabelledSet
from recovery_context import f1_change
from tables import row, table
from torch import Tensor
from torch.nn import functional

from pronoun_mt import Recoverer, Segment
from pronoun_mt.pretrained.bert import Layer
from pronoun_mt.pretrained.location import given_base_folder
from pronoun_mt.recovery.networks.encoder.backend import EncoderBackend
from pronoun_mt.recovery.networks.encoder.bundle import load_encoder
from pronoun_mt.recovery.networks.encoder.windows import WindowBatch


def plain_backend(bundle: str) -> EncoderBackend:
    """Our windows and heads, on transformers' BERT with the adapters folded in."""
    from transformers import BertModel

    model = load_encoder(bundle, given_base_folder())
    network = model.network
    network.freeze(quantise=False)
    source = given_base_folder() or network.settings.base
    bert = BertModel.from_pretrained(source, add_pooling_layer=False).eval()
    adapted = bert.encoder.layer[len(network.lower) :]
    for ours, theirs in zip(network.upper, adapted, strict=True):
        assert isinstance(ours, Layer)
        heads, merge = theirs.attention.self, theirs.attention.output.dense
        targets = [heads.query, heads.key, heads.value, merge]
        targets += [theirs.intermediate.dense, theirs.output.dense]
        weights = [*ours.project.weight.chunk(3, 1), ours.merge.weight]
        weights += [ours.widen.weight, ours.narrow.weight]
        for linear, weight in zip(targets, weights, strict=True):
            linear.weight.data = weight.T.contiguous()

    def encode(batch: WindowBatch) -> Tensor:
        turns = functional.embedding(batch.turns, network.turns)
        with adapted[0].register_forward_pre_hook(lambda _, x: (x[0] + turns, *x[1:])):
            states: Tensor = bert(batch.tokens).last_hidden_state
        return states

    network.encode = encode  # type: ignore[method-assign]
    return EncoderBackend(model)


def timed(recoverer: Recoverer, lines: Sequence[Segment]) -> tuple[list[Segment], float]:
    """The results, and lines for each second of CPU time."""
    start = time.process_time()
    results = recoverer.recover(lines)
    return results, len(lines) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=LabelledSet)
    parser.add_argument("--model", default="zh-recovery-large")
    parser.add_argument("--lines", type=int, default=60)
    arguments = parser.parse_args()
    data, sample = arguments.set, arguments.set.raw[: arguments.lines]
    torch.set_num_threads(1)

    recoverer = Recoverer.load(arguments.model, device="cpu")
    output, speed = timed(recoverer, data.raw)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # Linux counts kilobytes
    _, sample_speed = timed(recoverer, sample)

    by_line = Recoverer.load(arguments.model, device="cpu", batch_size=1)
    by_line.backend = recoverer.backend = plain_backend(arguments.model)
    _, line_speed = timed(by_line, sample)
    exact, float_speed = timed(recoverer, data.raw)
    change = f1_change(data.pairs(exact), [line for _, line in data.pairs(output)])

    print(*table("Measure", data.name), sep="\n")
    print(row("Lines a second", f"{speed:.0f}"))
    print(row("Times the baseline's speed", f"{sample_speed / line_speed:.1f}"))
    print(row("Times its speed if it also read each window once", f"{speed / float_speed:.1f}"))
    print(row("F1 change from the baseline", change))
    print(row("Peak memory, GB", f"{gigabytes:.2f}"))


if __name__ == "__main__":
    main()
