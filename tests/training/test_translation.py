"""From parallel text to a translator, through real eflomal, KenLM and fairseq-train."""

import json
import random

import pytest
import torch
import warm_fairseq
from helpers import invoke, needs, output_of, refusal, run, write

from pronoun_mt import Pronoun, Segment, Translator
from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.bundles.folders import open_model
from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.weights import read_network

pytestmark = needs("fairseq", "eflomal")

SUBJECTS = {"我": "I", "他": "He", "她": "She", "我们": "We"}
VERBS = {"喜欢": "liked", "看见": "saw", "需要": "needed", "买": "bought", "偷": "stole"}
OBJECTS = {"苹果": "apples", "咖啡": "coffee", "鞋子": "shoes", "面包": "bread", "书": "books"}
TINY = """--encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 32 --encoder-ffn-embed-dim 64
    --max-tokens 600 --update-freq 1 --lr 0.01 --validate-interval 5 --save-interval 5""".split()


def translate_segments(lines, bundle):
    return Translator.load(bundle, recover=False, device="cpu").translate(lines)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("translation"), random.Random(0)
    gold, english = [], []
    for _ in range(1500):
        subject, verb, noun = (rng.choice(list(words)) for words in (SUBJECTS, VERBS, OBJECTS))
        gold.append((f"<{subject}>" if rng.random() < 0.4 else subject) + verb + noun)
        english.append(f"{SUBJECTS[subject]} {VERBS[verb]} {OBJECTS[noun]}.")
    chinese = [parse_tagged(line).text for line in gold]
    parallel = write(folder / "zh", [*chinese, "好"]), write(folder / "en", [*english, "坏 pair"])
    valid = write(folder / "valid.zh", gold[:40]), write(folder / "valid.en", english[:40])
    run(
        "prepare", "recovery", "--parallel", *parallel, "--valid", valid[0], "-o", folder / "labels"
    )
    projected = folder / "labels/projected.zh", folder / "labels/projected.en"
    run(
        "prepare", "translation", "--parallel", *projected, "--valid", *valid, "-o", folder / "data"
    )
    return folder, gold


@pytest.fixture(scope="module")
def trained(prepared):
    folder = prepared[0]
    for updates in (20, 200):
        options = ["--max-updates", updates, "--device", "cpu", "--licence", "CC0", "--", *TINY]
        result = warm_fairseq.train(
            "translation", folder / "data", "-o", folder / "bundle", *options
        )
    assert "Loaded checkpoint" in result
    return folder


def test_projection_finds_the_dropped_pronouns_and_drops_the_bad_pair(prepared):
    folder, gold = prepared
    projected = (folder / "labels/projected.zh").read_text(encoding="utf-8").split()
    assert sum(one == other for one, other in zip(projected, gold, strict=True)) > 0.97 * len(gold)


def test_the_task_shows_raw_and_filled_source_equally_often(prepared):
    from fairseq_plugins import translation_task as plugin

    config = plugin.PronounAwareTranslationConfig(data=str(prepared[0] / "data"))
    task = plugin.PronounAwareTranslationTask.setup_task(config)
    marked = []
    for epoch in (1, 2):
        task.load_dataset("train", epoch=epoch)
        data = task.dataset("train")
        sources = (task.source_dictionary.string(data[i]["source"]) for i in range(len(data)))
        marked.append({index for index, source in enumerate(sources) if "<" in source})
    dropped = sum("<" in line for line in prepared[1])
    assert not marked[0] & marked[1]
    assert [len(indices) for indices in marked] == pytest.approx([dropped / 2] * 2, rel=0.15)


def test_the_bundle_translates_written_and_inserted_pronouns(trained, tmp_path):
    source = write(tmp_path / "zh", ["她买咖啡。我们偷书。"])
    options = ["--no-recover", "--translator", trained / "bundle"]
    assert (
        output_of(tmp_path, "translate", source, *options) == "She bought coffee. We stole books.\n"
    )
    inserted = [parse_tagged(f"<{subject}>需要面包") for subject in SUBJECTS]
    english = translate_segments(inserted, trained / "bundle")
    assert list(english) == [f"{subject} needed bread." for subject in SUBJECTS.values()]
    assert json.loads((trained / "bundle/manifest.json").read_bytes())["licence"] == "CC0"


def test_the_export_scores_as_fairseq_does(trained, tmp_path):
    import ctranslate2
    from fairseq.checkpoint_utils import load_model_ensemble_and_task

    import fairseq_plugins  # noqa: F401

    checkpoint = trained / "bundle.checkpoints/checkpoint_last.pt"
    assert invoke("export", checkpoint, "-o", tmp_path / "bundle").exit_code == 0
    (model,), _, task = load_model_ensemble_and_task([str(checkpoint)])
    task.load_dataset("valid")
    # A source with another line's target, so that the scores are far from certain.
    source, target = task.dataset("valid")[0]["source"], task.dataset("valid")[1]["target"]
    logits, _ = model.eval()(source[None], torch.tensor([len(source)]), target.roll(1)[None])
    expected = logits[0].log_softmax(1).gather(1, target[:, None]).flatten().tolist()
    tokens = [[task.src_dict.string(source).split()], [task.tgt_dict.string(target).split()]]
    (scored,) = ctranslate2.Translator(str(tmp_path / "bundle")).score_batch(*tokens)
    assert min(expected) < -2
    assert scored.log_probs == pytest.approx(expected, abs=0.15, rel=0.1)  # int8 rounding


def test_the_wrong_kind_of_data(prepared, tmp_path):
    message = refusal("train", "translation", prepared[0] / "labels", "-o", tmp_path / "bundle")
    assert 'is of kind "recovery-data"' in message


def test_fine_tuning_starts_from_the_bundle_and_learns_how_far_to_trust_a_guess(trained, tmp_path):
    rng, chinese, english = random.Random(1), [], []
    for _ in range(1200):
        subject, verb, noun = (rng.choice(list(words)) for words in (SUBJECTS, VERBS, OBJECTS))
        probability = rng.choice([0.2, 0.9])
        chinese.append(format_jsonl(Segment(verb + noun, (Pronoun(0, subject, probability),))))
        who = SUBJECTS[subject] if probability > 0.5 else "We"
        english.append(f"{who} {VERBS[verb]} {OBJECTS[noun]}.")
    pair = write(tmp_path / "zh", chinese), write(tmp_path / "en", english)
    base, data, tuned = trained / "bundle", tmp_path / "data", tmp_path / "tuned"
    options = ["--parallel", *pair, "--valid", *pair, "--vocabulary-from", base]
    assert invoke("prepare", "translation", *options, "-o", data).exit_code == 0
    options = ["--finetune-from", base, "--max-updates", 60, "--", *TINY[8:]]
    warm_fairseq.train("translation", data, "-o", tuned, *options)

    lines = [Segment("买书", (Pronoun(0, "她", p),)) for p in (0.2, 0.9, None)]
    assert translate_segments(lines, base) == ["She bought books."] * 3
    after = translate_segments(lines, tuned)
    assert after == ["We bought books.", "She bought books.", "She bought books."]
    assert json.loads((tuned / "manifest.json").read_bytes())["licence"] == "CC0"
    message = refusal(
        "train", "translation", data, "-o", tmp_path / "x", "--finetune-from", "zh-en"
    )
    assert "--vocabulary-from zh-en" in message


def test_a_bundle_gives_back_the_weights_that_were_exported(trained):
    checkpoint = load_checkpoint(trained / "bundle.checkpoints/checkpoint_best.pt")
    weights = read_network(open_model(trained / "bundle", "translation")).weights
    assert set(weights) == {
        name for name in checkpoint.weights if name.endswith(("weight", "bias"))
    }
    for name, weight in weights.items():
        expected = checkpoint.weights[name].numpy()
        assert weight == pytest.approx(expected, abs=float(abs(expected).max()) / 127)
