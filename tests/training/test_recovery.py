"""Real fairseq-train, on conversations whose pronoun is known only from an earlier line."""

import json
import random
import re
import shutil
import subprocess
import sys

import pytest
import torch
import warm_fairseq
from helpers import invoke, needs, output_of, refusal, write
from safetensors.torch import load_file

from pronoun_mt import Recoverer
from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.recovery.networks.passages import Batch
from pronoun_mt.text.tagged import parse_tagged

pytestmark = needs("fairseq")

PEOPLE = {"妈妈": "她", "姐姐": "她", "爸爸": "他", "哥哥": "他", "小狗": "它", "小猫": "它"}
FILLERS = ["天气不错", "真的吗", "是啊", "好的"]
TINY = (
    "--embedding-size 16 --hidden-size 16 --classifier-size 32 --max-tokens 600 --lr 0.02".split()
)


def conversations(count, seed, context=True):
    rng, lines = random.Random(seed), []
    for _ in range(count):
        person = rng.choice(list(PEOPLE))
        lines += [f"{person}来了", *rng.choices(FILLERS, k=rng.randint(0, 3))]
        lines += [f"<{PEOPLE[person]}>饿了", "<pleonastic>下雨了", ""]
    return lines if context else [part for line in lines for part in (line, "")]


def prepare(folder, context=True):
    train = write(folder / "train", conversations(400, 1, context))
    valid = write(folder / "valid", conversations(40, 2, context))
    arguments = ["--labelled", train, "--valid", valid, "-o", folder / "data"]
    assert invoke("prepare", "recovery", *arguments).exit_code == 0
    return folder / "data"


def train(data, bundle, updates, *overrides, **options):
    arguments = [
        "-o",
        bundle,
        "--max-updates",
        updates,
        "--device",
        "cpu",
        "--",
        *TINY,
        "--validate-interval",
        5,
        "--save-interval",
        5,
        *overrides,
    ]
    return warm_fairseq.train("recovery", data, *arguments, **options)


def accuracy(bundle, context=True):
    gold = [parse_tagged(line) for line in conversations(100, 3, context)]
    output = Recoverer.load(bundle, threshold=0.1).recover(line.text for line in gold)
    pairs = [
        (g.recovered, o.recovered) for g, o in zip(gold, output, strict=True) if g.text == "饿了"
    ]
    return sum(wanted == given for wanted, given in pairs) / len(pairs)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recovery")
    data = prepare(folder)
    train(data, folder / "bundle", 20)
    return folder, train(data, folder / "bundle", 250)


def test_training_resumes(trained):
    folder, result = trained
    assert "Loaded checkpoint" in result and "@ 20 updates" in result
    assert load_checkpoint(folder / "bundle.checkpoints/checkpoint_last.pt").updates == 250


def test_the_network_learns_a_pronoun_from_an_earlier_utterance(trained):
    bundle = trained[0] / "bundle"
    assert accuracy(bundle) > 0.95
    assert accuracy(bundle, context=False) < 0.5


def test_without_the_context_it_cannot_tell_and_abstains(tmp_path):
    train(prepare(tmp_path, context=False), tmp_path / "bundle", 250)
    assert 0.2 < accuracy(tmp_path / "bundle", context=False) < 0.5  # chance is a third
    options = ["--model", tmp_path / "bundle", "--output-format", "jsonl"]
    for name, rows, offset in (
        ("a.txt", ["甲：饿了", "乙：好的"], 2),
        ("a.csv", ["text", "饿了"], 0),
    ):
        output = output_of(
            tmp_path,
            "recover",
            write(tmp_path / name, rows),
            *options,
            *["--input-format", "chat"] * bool(offset),
            "--no-context",
        )
        record = json.loads(output.splitlines()[0])
        (gap,) = record["undecided"]
        assert (record["pronouns"], gap["offset"]) == ([], offset) and gap["probability"] > 0.9
        candidates = {item["pronoun"]: item["probability"] for item in gap["candidates"]}
        assert candidates == pytest.approx(dict.fromkeys("他她它", 1 / 3), abs=0.07)


def test_ndpr_learns_it_too_and_resumes_as_ndpr(trained, tmp_path):
    vectors = write(tmp_path / "vectors", ["妈妈" + " 0.5" * 16])
    train(trained[0] / "data", tmp_path / "bundle", 20, "--arch", "ndpr", "--word-vectors", vectors)
    train(trained[0] / "data", tmp_path / "bundle", 250)
    assert '"architecture": "ndpr"' in (tmp_path / "bundle/manifest.json").read_text("utf-8")
    assert accuracy(tmp_path / "bundle") > 0.95

    ours, theirs = (x / "bundle.checkpoints/checkpoint_last.pt" for x in (trained[0], tmp_path))
    assert "different models" in refusal("export", ours, theirs, "-o", tmp_path / "mixed")


@pytest.mark.parametrize("architecture", ["mepr", "nrm"])
def test_a_baseline_learns_what_its_own_line_shows(trained, tmp_path, architecture):
    options = ["--max-updates", 40, "--", "--arch", architecture, "--lr", 0.05, "--max-tokens", 600]
    warm_fairseq.train("recovery", trained[0] / "data", "-o", tmp_path / "bundle", *options)
    rain, weather = Recoverer.load(tmp_path / "bundle").recover(["下雨了", "天气不错"])
    assert [p.pronoun for p in rain.pronouns] == ["pleonastic"] and not weather.pronouns
    arguments = [write(tmp_path / "zh", ["下雨了"]), "--model", tmp_path / "bundle"]
    assert "no attention" in refusal("explain", *arguments, "-o", tmp_path / "page")


def test_export_averages_checkpoints(trained, tmp_path):
    last = trained[0] / "bundle.checkpoints/checkpoint_last.pt"
    state = torch.load(last, weights_only=True)
    bias = state["model"]["network.output.bias"]
    bias += 2
    torch.save(state, tmp_path / "other.pt")
    assert invoke("export", last, tmp_path / "other.pt", "-o", tmp_path / "mean").exit_code == 0
    mean = load_file(tmp_path / "mean/weights.safetensors")["output.bias"]
    assert mean.tolist() == pytest.approx((bias - 1).tolist(), abs=0.01)


def test_an_abstract_type_is_reported_and_not_inserted(trained):
    result = Recoverer.load(trained[0] / "bundle").recover(["妈妈来了", "饿了", "下雨了"])[-1]
    assert [pronoun.pronoun for pronoun in result.pronouns] == ["pleonastic"]
    assert result.recovered == "下雨了"


def test_plain_fairseq_train_reports_the_f_score_that_the_export_gets(trained, tmp_path):
    data = shutil.copytree(trained[0] / "data", tmp_path / "data")
    # Our packages are imported first, as in a script or a notebook that then starts fairseq.
    script = "import pronoun_mt, fairseq_plugins, fairseq_cli.train as t; t.cli_main()"
    options = f"""--task dropped_pronoun_recovery --arch ndpr --optimizer adam --max-update 30
        --criterion dropped_pronoun_cross_entropy --best-checkpoint-metric f_score --cpu
        --maximize-best-checkpoint-metric --log-format json --num-workers 0
        --data-buffer-size 0 {" ".join(TINY)}"""
    user_dir = invoke("user-dir").output.strip()
    command = [sys.executable, "-c", script, data, "--user-dir", user_dir, *options.split()]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    log = result.stdout + result.stderr
    best = float(re.findall(r'"valid_tuned_f_score": "([\d.]+)"', log)[-1])
    assert 0 < best < 100

    shutil.rmtree(data)  # the checkpoint is enough
    assert (
        invoke(
            "export", tmp_path / "checkpoints/checkpoint_last.pt", "-o", tmp_path / "b"
        ).exit_code
        == 0
    )
    gold = trained[0] / "valid"
    plain = write(tmp_path / "plain", [parse_tagged(line).text for line in conversations(40, 2)])
    tagged = output_of(
        tmp_path, "recover", plain, "--model", tmp_path / "b", "--output-format", "tagged"
    )
    scores = output_of(
        tmp_path,
        "score",
        "recovery",
        gold,
        write(tmp_path / "tagged", tagged.splitlines()),
        "--json",
    )
    assert json.loads(scores)["micro"]["f1"]["score"] == pytest.approx(best, abs=1)


def test_resuming_on_other_data_is_refused(trained, tmp_path):
    shutil.copytree(trained[0] / "bundle.checkpoints", tmp_path / "bundle.checkpoints")
    other = write(tmp_path / "other", ["<我>不知道"] * 3)
    invoke("prepare", "recovery", "--labelled", other, "--valid", other, "-o", tmp_path / "data")
    result = train(tmp_path / "data", tmp_path / "bundle", 300, check=False)
    assert "other data" in result and "Traceback" not in result


def test_a_reviewed_file_fine_tunes_the_built_in_model(tmp_path):
    reviewed = write(
        tmp_path / "chat.txt", ["小明：到了吗", "小红：<它们>还在排队", "小明：<我>不知道"]
    )
    warm_fairseq.train(
        "recovery", reviewed, "--finetune-from", "zh-recovery", "-o", tmp_path / "mine"
    )
    lines = ["到了吗", "还在排队", "不知道"]
    before, after = (Recoverer.load(m).recover(lines)[1] for m in (None, tmp_path / "mine"))
    assert before.recovered != after.recovered == "它们还在排队"
    assert "Research use only" in (tmp_path / "mine/manifest.json").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chat.txt", "mine"]


def test_fine_tuning_can_add_dropout_to_a_bundle_that_has_none(trained):
    from fairseq_plugins.recovery_task import RecoveryConfig, RecoveryTask

    def is_repeatable(dropout):
        data, bundle = (str(trained[0] / name) for name in ("data", "bundle"))
        config = RecoveryConfig(data=data, finetune_from_bundle=bundle, finetune_dropout=dropout)
        task = RecoveryTask(config)
        task.load_dataset("valid")
        dataset, network = task.dataset("valid"), task.base.network.train()
        batch = Batch(**dataset.collater([dataset[0]])["net_input"])
        return torch.equal(network(batch), network(batch))

    assert is_repeatable(0) and not is_repeatable(0.3)


def test_a_run_from_a_built_in_model_resumes_after_a_release_replaces_its_weights(
    trained, tmp_path
):
    def resume(base, updates, **options):
        arguments = ["--finetune-from", base, "-o", tmp_path / "mine", "--max-updates", updates]
        arguments += ["--", "--disable-validation", "--max-tokens", 100]
        return warm_fairseq.train("recovery", trained[0] / "data", *arguments, **options)

    resume("zh-recovery", 1)
    last = tmp_path / "mine.checkpoints/checkpoint_last.pt"
    state = torch.load(last, weights_only=True)
    state["task_state"]["vocabulary_checksums"]["weights.safetensors"] = "of an earlier release"
    torch.save(state, last)
    assert "another model" in resume(trained[0] / "bundle", 2, check=False)
    assert "@ 1 updates" in resume("zh-recovery", 2)
