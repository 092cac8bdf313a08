"""fairseq's own distributed trainer: two real processes over gloo, against one."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT, invoke, needs, write
from warm_fairseq import fairseq

pytestmark = needs("fairseq")

PEOPLE = {"妈妈": ("她", "She"), "爸爸": ("他", "He"), "小猫": ("它", "It")}


def recovery_data(folder):
    lines = [
        x
        for n in range(30)
        for who, (it, _) in PEOPLE.items()
        for x in (f"{who}来了", "好" * (n % 4 + 1), f"<{it}>饿了", "")
    ]
    text = write(folder / "text", lines)
    invoke("prepare", "recovery", "--labelled", text, "--valid", text, "-o", folder / "data")


def translation_data(folder):
    pair = (
        write(folder / "zh", [f"<{it}>饿了" for it, _ in PEOPLE.values()] * 30),
        write(folder / "en", [f"{it} is hungry." for _, it in PEOPLE.values()] * 30),
    )
    invoke("prepare", "translation", "--parallel", *pair, "--valid", *pair, "-o", folder / "data")


def prediction_data(folder):
    (folder / "data").mkdir()
    for split in ("train", "valid"):
        (folder / f"data/{split}.data").write_bytes((ROOT / "examples/talk.data").read_bytes() * 21)


TASKS = {
    "dropped_pronoun_recovery": (
        recovery_data,
        "--arch dialogue_attention --criterion dropped_pronoun_cross_entropy "
        "--embedding-size 8 --hidden-size 8 --classifier-size 16",
    ),
    "pronoun_aware_translation": (
        translation_data,
        "--arch transformer --encoder-layers 1 --decoder-layers 1 "
        "--encoder-embed-dim 16 --encoder-ffn-embed-dim 16",
    ),
    "pronoun_prediction": (
        prediction_data,
        "--arch antecedent_attention --criterion cross_entropy --embedding-size 8 --hidden-size 8",
    ),
}


def last_validation(log):
    record = json.loads(re.findall(r'\{"epoch".*"valid_loss".*\}', log)[-1])
    return {
        key: float(record[key])
        for key in ("valid_loss", "valid_f_score", "valid_threshold")
        if key in record
    }


@pytest.mark.parametrize("task", TASKS)
def test_two_processes_validate_as_one_does(tmp_path, task):
    prepare, options = TASKS[task]
    prepare(tmp_path)
    shared = f"""data --user-dir {ROOT / "fairseq_plugins"} --task {task} --cpu --batch-size 8
        --log-format json --num-workers 0 --data-buffer-size 0
        --optimizer pronoun_mt_muon {options}"""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    together = f"""--lr 0.02 --clip-norm 1 --max-epoch 16 --validate-interval 16 --save-interval 16
        --distributed-world-size 2 --distributed-backend gloo
        --ddp-backend legacy_ddp --distributed-no-spawn --distributed-init-method tcp://127.0.0.1:{port}"""

    def train(options):
        return fairseq("train", *shared.split(), *options.split(), cwd=tmp_path).stdout

    with ThreadPoolExecutor(2) as threads:
        logs = list(threads.map(train, [f"{together} --distributed-rank {rank}" for rank in "01"]))
    assert "training on 2 devices" in logs[0]

    # With a learning rate of zero, one process validates the very same weights.
    alone = (
        "--lr 0 --max-epoch 1 --finetune-from-model checkpoints/checkpoint_last.pt --save-dir alone"
    )
    log = train(alone)
    scores = last_validation(logs[0])
    assert last_validation(log) == pytest.approx(scores, abs=2e-3)
    assert scores.get("valid_f_score", 1) > 0 and ("valid_f_score" in scores) == (
        "recovery" in task
    )
