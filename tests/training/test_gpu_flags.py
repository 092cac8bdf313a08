"""Which devices and precisions reach fairseq. None of this needs a GPU."""

import shutil
from unittest import mock

import pytest
import torch
from helpers import ROOT, invoke, needs, output_of
from released import uses
from warm_fairseq import train

pytestmark = needs("fairseq")
STORED = ROOT / "tests/released/v1"


@pytest.mark.parametrize(("visible", "expected"), [(None, "1"), ("4,6", "6")])
def test_the_gpu_that_is_named_is_the_only_one_fairseq_sees(
    tmp_path, monkeypatch, visible, expected
):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible or "")
    if visible is None:
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    with mock.patch("pronoun_mt.training.fairseq_train.subprocess") as subprocess:
        invoke(
            "train",
            "recovery",
            STORED / "recovery-data",
            "-o",
            tmp_path / "a",
            "--device",
            "cuda:1",
        )
    (command,), options = subprocess.run.call_args
    assert options["env"]["CUDA_VISIBLE_DEVICES"] == expected and "--cpu" not in command


def test_bf16_survives_the_block_in_which_fairseq_turns_autocast_off(monkeypatch):
    from fairseq_plugins import precision

    # fairseq's block is for CUDA. Here it is made to act on the CPU, as it would on a GPU.
    monkeypatch.setattr(
        torch.cuda.amp, "autocast", lambda enabled: torch.autocast("cpu", enabled=enabled)
    )
    monkeypatch.setattr(precision, "has_fast_bf16", lambda device: True)
    model = torch.nn.Linear(2, 2)
    model.set_num_updates = lambda count: None
    loss, _, _ = precision.MixedPrecisionTask(None).train_step(
        torch.ones(2), model, lambda model, sample: (model(sample)[0], 1, {}), mock.Mock(), 0
    )
    assert loss.dtype == torch.bfloat16


@pytest.mark.parametrize("name", ["dialogue_attention", "ndpr", "translation", "prediction"])
def test_fp16_trains(tmp_path, monkeypatch, name):
    unwanted = shutil.ignore_patterns("*.checkpoints", name)
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy", ignore=unwanted))
    log = train(*uses.training_command(name, 2).split()[1:], "--fp16", "--fp16-init-scale", 1)
    assert "loss_scale" in log
    assert output_of(tmp_path, *uses.USES[name].split(), name)
