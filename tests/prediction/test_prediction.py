"""From parallel text to a scored submission, through real eflomal, KenLM and fairseq-train."""

import itertools
import json
import math
import random

import pytest
import warm_fairseq
from french import FOUR_SENTENCES, corpus, task_row
from helpers import ROOT, invoke, needs, needs_parser, output_of, refusal, write

from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.ngram_predictor import NgramPredictor
from pronoun_mt.prediction.task_files import Sentence

TINY = """--embedding-size 16 --hidden-size 16 --batch-size 64 --lr 0.02
    --validate-interval 9 --save-interval 9"""
training = needs("fairseq", "eflomal", "simplemma")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prediction")
    for name, count, seed in (("train", 300, 1), ("valid", 80, 2), ("test", 80, 3)):
        english, french = zip(*corpus(count, seed), strict=True)
        files = write(folder / "en", english), write(folder / "fr", french)
        result = invoke("prepare", "prediction", "--parallel", *files, "-o", folder / "data" / name)
        assert result.exit_code == 0
    return folder / "data"


def train_lm(data, bundle, *options):
    assert invoke("train", "lm", data, "-o", bundle, *options).exit_code == 0
    return bundle


def recalls(folder, gold, bundle, *options):
    submission = output_of(folder, "predict", gold, "--model", bundle, *options)
    answers = write(folder / "answers", submission.splitlines())
    scores = json.loads(output_of(folder, "score", "prediction", gold, answers, "--json"))
    return {
        label: row["recall"]["score"] for label, row in scores["classes"].items() if row["gold"]
    }


@pytest.mark.parametrize("options", [[], ["--target-only"], ["--prune", "1", "--order", "3"]])
def test_a_four_sentence_corpus_trains(tmp_path, options):
    for split in ("train", "valid"):
        write(tmp_path / f"{split}.data", FOUR_SENTENCES * (2 if "--prune" in options else 1))
    bundle = train_lm(tmp_path, tmp_path / "lm", *options)
    assert recalls(tmp_path, tmp_path / "valid.data", bundle) == dict.fromkeys(
        ["ce", "il", "ils", "OTHER"], 100
    )
    lemmas = write(tmp_path / "lemmas", [task_row("", "", "It rains", "REPLACE_0 pleuvoir|VER")])
    assert "trained only on inflected" in refusal("predict", lemmas, "--model", bundle)


def test_the_source_pronoun_decides_what_the_french_cannot(tmp_path):
    rows = [
        task_row(c, c, f"{s} sing", "REPLACE_0 chanter|VER")
        for s, c in (("It", "il"), ("They", "ils"))
    ]
    for split in ("train", "valid"):
        gold = write(tmp_path / f"{split}.data", rows * 3)
    assert recalls(tmp_path, gold, train_lm(tmp_path, tmp_path / "aware")) == {
        "il": 100,
        "ils": 100,
    }
    baseline = train_lm(tmp_path, tmp_path / "baseline", "--target-only")
    assert sum(recalls(tmp_path, gold, baseline).values()) == 100


def test_the_prior_weight_favours_a_rare_class(tmp_path):
    rows = [task_row(c, c, "It sings", "REPLACE_0 chante") for c in ["il"] * 9 + ["elle"] * 3]
    rows += [task_row("il", "il", "It rains", "REPLACE_0 pleut")] * 30
    for split in ("train", "valid"):
        write(tmp_path / f"{split}.data", rows)
    options = (
        "predict",
        write(tmp_path / "one", rows[:1]),
        "--model",
        train_lm(tmp_path, tmp_path / "lm"),
    )
    assert [output_of(tmp_path, *options, "--prior-weight", w) for w in (0, 1)] == [
        "il\n",
        "elle\n",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_joint_search_agrees_with_trying_every_combination(seed):
    rng = random.Random(seed)
    units = [["a"], ["b"], *(["it", f"REPLACE_{label}"] for label in FRENCH)]
    model = LanguageModel.estimate(
        ([w for u in rng.choices(units, k=6) for w in u] for _ in range(500)), 3
    )
    target = ["a", "REPLACE_0", "REPLACE_1", "b", "REPLACE_2", "a"]
    scores = NgramPredictor(model, 3).log_probabilities(
        [Sentence(["it"] * 3, target)], "inflected", [{}]
    )
    best = [[-math.inf] * len(FRENCH) for _ in range(3)]
    for labels in itertools.product(range(len(FRENCH)), repeat=3):
        x, y, z = (units[2 + label] for label in labels)
        total = model.score(["a", *x, *y, "b", *z, "a"]) * math.log(10)
        for slot, label in enumerate(labels):
            best[slot][label] = max(best[slot][label], total)
    for found, expected in zip(scores, best, strict=True):
        assert list(found - found.max()) == pytest.approx(
            [x - max(expected) for x in expected], abs=1e-3
        )


@training
def test_prepared_files_are_inflected_and_lemmatised(data):
    inflected, lemmatised = (
        (data / name).read_text("utf-8") for name in ("train.data", "train.lemma.data")
    )
    assert "ils\tIls\tThey sing today .\tREPLACE_0 chantent aujourd' hui ." in inflected
    assert "ils\tIls\tThey sing today .\tREPLACE_0 chanter|X " in lemmatised
    objects = [row.split("\t") for row in inflected.splitlines() if "I see it" in row]
    assert objects and all(row[0] == "OTHER" and "REPLACE_2" in row[3] for row in objects)
    assert "I see it here .\tje|X le|X voir|X" in lemmatised  # objects are no slots there
    assert len(set((data / "train.doc-ids").read_text().split())) == 300


@training
@pytest.mark.parametrize("name", ["test.data", "test.lemma.data"])
def test_the_network_finds_the_gender_that_the_ngram_cannot_see(data, combined, tmp_path, name):
    ids = "--doc-ids", data / "test.doc-ids"
    ngram = recalls(tmp_path, data / name, combined.parent / "lm", *ids)
    assert ngram["ils"] == ngram["ce"] == 100 and ngram["il"] + ngram["elle"] < 140
    found = recalls(tmp_path, data / name, combined, *ids)
    assert min(found[label] for label in ("il", "elle", "ils", "ce")) > 95
    # With each line a document of its own, the antecedent is out of sight.
    apart = write(tmp_path / "ids", map(str, range(240)))
    blinded = recalls(tmp_path, data / name, combined, "--doc-ids", apart)
    assert blinded["il"] + blinded["elle"] < 140


@pytest.fixture(scope="module")
def combined(data):
    bundle, ngram = data.parent / "combined", train_lm(data, data.parent / "lm")
    for updates in (10, 150):
        options = ["--combine-with", ngram, "--max-updates", updates, "--device", "cpu"]
        result = warm_fairseq.train("prediction", data, "-o", bundle, *options, "--", *TINY.split())
    assert "Loaded checkpoint" in result and "encoding" not in result
    return bundle


@training
def test_plain_fairseq_train_takes_task_files_and_its_checkpoint_exports(data, tmp_path):
    options = f"""--task pronoun_prediction --arch antecedent_attention --criterion cross_entropy
        --optimizer adam --max-update 60 --cpu --num-workers 0 --data-buffer-size 0 {TINY}"""
    user_dir = ["--user-dir", ROOT / "fairseq_plugins"]
    warm_fairseq.fairseq("train", data, *user_dir, *options.split(), cwd=tmp_path)
    assert (
        invoke(
            "export", tmp_path / "checkpoints/checkpoint_last.pt", "-o", tmp_path / "b"
        ).exit_code
        == 0
    )
    assert recalls(tmp_path, data / "test.data", tmp_path / "b")["ils"] == 100


@needs_parser
def test_it_labels_reach_the_ngram_model(tmp_path):
    rows = [
        task_row("il", "il", "It is important to remember that they left .", "REPLACE_0 est"),
        task_row("elle", "elle", "It has four wheels and a door .", "REPLACE_0 est"),
    ]
    for split in ("train", "valid"):
        gold = write(tmp_path / f"{split}.data", rows * 3)
    assert sum(recalls(tmp_path, gold, train_lm(tmp_path, tmp_path / "plain")).values()) == 100
    labelled = train_lm(tmp_path, tmp_path / "labelled", "--it-model", "en-it")
    assert recalls(tmp_path, gold, labelled) == {"il": 100, "elle": 100}


@pytest.mark.parametrize("name", ["talk.data", "talk.lemma.data"])
def test_gold_columns_never_influence_a_prediction(tmp_path, name):
    rows = (ROOT / "examples" / name).read_text("utf-8").splitlines()
    outputs = [
        output_of(
            tmp_path,
            "predict",
            write(tmp_path / "file", (gold + row.split("\t", 2)[2] for row in rows)),
        )
        for gold in ("\t\t", "on\ton\t", "nonsense\t\t")
    ]
    assert outputs == [output_of(tmp_path, "predict", ROOT / "examples" / name)] * 3
    assert [len(line.split()) for line in outputs[0].splitlines()] == [
        row.count("REPLACE") for row in rows
    ]


def test_empty_input_gives_an_empty_submission(tmp_path):
    assert output_of(tmp_path, "predict", write(tmp_path / "empty", [])) == ""
