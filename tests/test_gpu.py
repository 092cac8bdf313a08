"""Each network on a GPU, against the CPU."""

import numpy as np
import pytest
import torch
from helpers import CHAT, ROOT, needs, output_of, run, write

from pronoun_mt import Recoverer, Translator
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.task_files import read_sentences

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU"),
]
LINES = CHAT.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("model", ["zh-recovery", "zh-recovery-large"])
def test_recovery(model):
    def best(device):
        results = Recoverer.load(model, device=device, threshold=1e-4).recover(LINES)
        return [max((p.probability for p in line.pronouns), default=0) for line in results]

    # On a CPU the large model runs in int8, which rounds more than fp16 does.
    tolerance = 0.1 if model == "zh-recovery-large" else 0.02
    assert best("cuda") == pytest.approx(best("cpu"), abs=tolerance)


def test_translation():
    one, other = (Translator.load(device=device).translate(LINES) for device in ("cuda", "cpu"))
    # int8 rounds differently on each, which may tip a close choice.
    assert np.mean(np.array(one) == np.array(other)) >= 0.75


def test_prediction():
    sentences = list(read_sentences(ROOT / "examples/talk.data"))
    one, other = (Predictor(device=x).scores(sentences, "inflected") for x in ("cuda", "cpu"))
    assert np.exp(one) == pytest.approx(np.exp(other), abs=0.02)


@needs("fairseq")
def test_a_model_trained_on_a_gpu_runs_on_the_cpu(tmp_path):
    reviewed = write(tmp_path / "reviewed", ["<她>不知道", ""] * 20)
    run(
        "train",
        "recovery",
        reviewed,
        "--finetune-from",
        "zh-recovery",
        "--device",
        "cuda",
        "-o",
        tmp_path / "model",
    )
    options = ["--model", tmp_path / "model", "--device", "cpu"]
    assert (
        output_of(tmp_path, "recover", write(tmp_path / "a", ["不知道"]), *options) == "她不知道\n"
    )
