"""Real fairseq-train on a tiny random BERT, and a small model that learns from soft labels."""

import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import warm_fairseq
from helpers import ROOT, invoke, needs, write
from safetensors.torch import load_file
from tiny_bert import save_tiny_bert

from pronoun_mt import Recoverer, Segment
from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.bundles.ragged import load_ragged
from pronoun_mt.recovery.labels.examples import make_example
from pronoun_mt.recovery.labels.stored_text import WINDOW_LENGTH, Line, StoredText
from pronoun_mt.recovery.networks.encoder.windows import Tokeniser
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.pronouns import PERSONAL
from pronoun_mt.text.tagged import parse_tagged

pytestmark = needs("fairseq", "transformers")

SELDOM = ["--validate-interval", 100, "--save-interval", 100]


def scenes(count, people, line):
    rng, lines = random.Random(1), []
    for person in rng.choices(list(people), k=count):
        lines += [
            f"{person}来了",
            rng.choice(["是啊", "天气不错"]),
            line.format(people[person]),
            "",
        ]
    return lines


def prepare(folder, **sources):
    files = [x for name, rows in sources.items() for x in (f"--{name}", write(folder / name, rows))]
    assert invoke("prepare", "recovery", *files, "-o", folder / "data").exit_code == 0
    return folder / "data"


def last_line(bundle, *lines):
    return Recoverer.load(bundle, device="cpu").recover(lines)[-1].recovered


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    save_tiny_bert(folder / "bert")
    labelled = scenes(200, {"妈妈": "她", "爸爸": "他"}, "<{0}>饿了，<{0}的>帽子")
    data = prepare(folder, labelled=labelled, valid=labelled[:40])
    options = ["--arch", "pretrained_encoder", "--encoder", folder / "bert", "--adapted-layers", 2]
    options += ["--classifier-size", 32, "--lr", 0.01, "--batch-size", 16, *SELDOM]
    for updates in (10, 100):
        arguments = ["-o", folder / "bundle", "--max-updates", updates, "--device", "cpu"]
        log = warm_fairseq.train("recovery", data, *arguments, "--", *options)
    return folder, log


def test_it_resumes_and_learns_where_and_who_from_an_earlier_line(trained):
    folder, log = trained
    assert "@ 10 updates" in log and "tuned_f_score 100" in log and "| f_score 100" in log
    assert last_line(folder / "bundle", "妈妈来了", "是啊", "饿了，帽子") == "她饿了，她的帽子"
    assert last_line(folder / "bundle", "爸爸来了", "是啊", "饿了，帽子") == "他饿了，他的帽子"


def test_checkpoints_and_bundles_hold_only_what_was_trained(trained):
    folder = trained[0]
    assert {path.name for path in (folder / "bundle").iterdir()} == {
        "manifest.json",
        "weights.safetensors",
    }
    names = load_checkpoint(folder / "bundle.checkpoints/checkpoint_last.pt").weights.keys()
    assert not [name for name in names if "lower" in name or "embeddings" in name]
    assert all(name.endswith((".up", ".down")) for name in names if "upper" in name)
    assert load_file(folder / "bundle/weights.safetensors")["upper.0.widen.up"].any()
    assert Recoverer.load(folder / "bundle").backend.thresholds.calibrated


def test_a_reviewed_file_fine_tunes_it_with_the_base_in_another_folder(
    trained, tmp_path, monkeypatch
):
    # A process that is forked from the warm server has that server's environment.
    monkeypatch.setattr(warm_fairseq, "fairseq", cold_fairseq)
    reviewed = write(tmp_path / "zh", scenes(8, {"妈妈": "我们"}, "<{0}>饿了，<{0}的>帽子"))
    base = trained[0] / "bert"
    moved = base.rename(tmp_path / "moved")
    try:
        options = ["--finetune-from", trained[0] / "bundle", "--base-model", moved]
        options += ["-o", tmp_path / "mine", "--", "--lr", 0.02, *SELDOM]
        warm_fairseq.train("recovery", reviewed, *options)
    finally:
        moved.rename(base)
    assert last_line(tmp_path / "mine", "妈妈来了", "是啊", "饿了，帽子") == "我们饿了，我们的帽子"


def cold_fairseq(tool, *arguments, check):
    command = [sys.executable, "-m", f"fairseq_cli.{tool}", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_data_from_an_earlier_release_is_refused(trained, tmp_path):
    data = shutil.copytree(ROOT / "tests/released/v1/recovery-data", tmp_path / "data")
    options = ["--finetune-from", trained[0] / "bundle", "-o", tmp_path / "mine"]
    assert "prepare recovery` again" in warm_fairseq.train("recovery", data, *options, check=False)


def test_prepared_text_keeps_every_label_and_its_windows_stay_in_one_document(tmp_path):
    rows = ["<我>不知道，" * 80 + "谢谢<你>", "<它>好", "", "<她的>帽子"]
    data = prepare(tmp_path, labelled=rows[:2], unlabelled=rows[3:], valid=rows)
    text = StoredText(load_ragged(data / "train.safetensors"))
    windows = ["".join(text[line].segment.recovered for line in w) for w in text.windows()]
    assert "".join(windows) == "".join(parse_tagged(row).recovered for row in rows)
    assert windows[-1] == "她的帽子"
    assert [text[document[0]].is_labelled for document in text.documents] == [True, False]
    assert max(text.sizes[w.start : w.stop].sum() for w in text.windows()) <= WINDOW_LENGTH


@pytest.mark.parametrize(
    ("is_labelled", "masking", "shown", "forms"),
    [
        (True, 0, "饿了，帽子好", [1, 0, 0, -100, 0, 0]),
        (False, 0, "饿了，帽子好", [-100] * 6),
        (True, 1, "[MASK]饿了，[MASK]的帽子好", [-100, -100]),
    ],
)
def test_a_written_pronoun_teaches_who_and_not_where(is_labelled, masking, shown, forms):
    tokens = ["[UNK]", "[CLS]", "[SEP]", "[MASK]", *"饿了，帽子好的"]
    line = Line(parse_tagged("<他>饿了，她们的帽子好"), is_labelled)
    example = make_example([line], Tokeniser(tokens), 1, masking, np.random.default_rng(1))
    assert "".join(tokens[token] for token in example.window.tokens[1:-1]) == shown
    assert example.form.tolist() == forms
    asked = example.person >= 0
    assert [PERSONAL[person] for person in example.person[asked]] == ["他", "她们"]
    assert example.was_written[asked].tolist() == [False, True]


def test_a_small_model_learns_the_probabilities_of_soft_labels(tmp_path):
    shares = {"他": 0.5, "她": 0.3}
    pronouns = [{"offset": 0, "pronoun": word, "probability": p} for word, p in shares.items()]
    rows = [json.dumps({"text": "饿了", "pronouns": pronouns}), '{"text": "天气不错"}', ""] * 100
    data = prepare(tmp_path, **{"soft-labelled": rows, "valid": ["<他>饿了"]})
    options = "--hidden-size 8 --embedding-size 8 --lr 0.03 --max-tokens 200 --disable-validation"
    arguments = ["-o", tmp_path / "bundle", "--max-updates", 100, "--", *options.split(), *SELDOM]
    warm_fairseq.train("recovery", data, *arguments)
    backend = Recoverer.load(tmp_path / "bundle").backend
    slots = backend.score(Chunk([], [Segment("饿了"), Segment("天气不错")], []))
    learnt = dict(zip(backend.labels, slots.probabilities[0], strict=True))
    assert [learnt[x] for x in ("他", "她", "none")] == pytest.approx([0.5, 0.3, 0.2], abs=0.04)
