"""Two ratios: our decoding against fairseq's, and an endpoint's requests side by side against one.

Usage: python eval/translation_speed.py [--decoding CHECKPOINT DATA VALID] [--repeats N]
CHECKPOINT was trained on DATA, a folder from `prepare translation --valid VALID`.
"""

import argparse
import logging
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tables import row, table

from pronoun_mt import Translator
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.training.export import export_checkpoint
from pronoun_mt.translation.backends.bundle import BundleModel
from pronoun_mt.translation.backends.cache import CACHE_VARIABLE

sys.path.append(str(Path(__file__).parents[1]))
from tests.scripted_endpoint import serving

DELAY, LINES = 1.0, 512  # the endpoint's seconds for each request, and the lines that it is sent
BATCH_SIZE = 64
Trial = Callable[[], float]


def timed(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


def decoders(checkpoint: Path, data: Path, valid: Path, bundle: Path) -> tuple[Trial, Trial]:
    """CPU time, at the same beam size. fairseq's is the part that `fairseq-generate` times."""
    from fairseq.checkpoint_utils import load_model_ensemble_and_task

    import fairseq_plugins  # noqa: F401

    export_checkpoint(checkpoint, bundle, "", "")
    ours = BundleModel(bundle, "cpu")
    lines = [line for line in read_labelled(valid) if has_chinese(line.text)]
    models, config, task = load_model_ensemble_and_task([str(checkpoint)], {"data": str(data)})
    models[0].prepare_for_inference_(config)
    task.load_dataset("valid")
    batches = task.get_batch_iterator(task.dataset("valid"), max_sentences=BATCH_SIZE)
    samples = list(batches.next_epoch_itr(shuffle=False))
    config.generation.beam = ours.beam_size
    generator = task.build_generator(models, config.generation)

    def generate() -> None:
        for sample in samples:
            task.inference_step(generator, models, sample)

    return (
        lambda: timed(generate, time.process_time) * len(lines) / len(task.dataset("valid")),
        lambda: timed(lambda: ours.translate(lines), time.process_time),
    )


def endpoint_seconds(concurrency: int) -> float:
    with tempfile.TemporaryDirectory() as cache, serving(lambda _: time.sleep(DELAY)) as server:
        os.environ[CACHE_VARIABLE] = cache
        translator = Translator.load(
            server.url, translator_model="scripted", concurrency=concurrency, recover=False
        )
        lines = [f"好{number}" for number in range(LINES)]
        return timed(lambda: translator.translate(lines), time.perf_counter)


def compared(name: str, first: Trial, second: Trial, repeats: int) -> str:
    pairs = [(first(), second()) for _ in range(repeats)]
    ratios = [slow / fast for slow, fast in pairs]
    seconds = (f"{statistics.median(side):.2f}" for side in zip(*pairs, strict=True))
    ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"
    return row(name, ratio, " : ".join(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decoding", nargs=3, type=Path, metavar=("CHECKPOINT", "DATA", "VALID"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    logging.disable(logging.INFO)  # importing fairseq turns on every library's log
    print(*table("Comparison", "Ratio: median (range)", "Seconds"), sep="\n")
    if arguments.decoding:
        with tempfile.TemporaryDirectory() as scratch:
            checkpoint, data, valid = arguments.decoding
            trials = decoders(checkpoint, data, valid, Path(scratch, "bundle"))
            print(compared("Decoding: fairseq : ours", *trials, arguments.repeats), flush=True)
    name = f"An endpoint, {LINES:,} lines: 1 request at once : 8"
    print(
        compared(name, lambda: endpoint_seconds(1), lambda: endpoint_seconds(8), arguments.repeats)
    )


if __name__ == "__main__":
    main()
