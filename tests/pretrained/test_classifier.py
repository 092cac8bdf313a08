"""The classifier on a pretrained encoder, and the two models that are built on it."""

import json
import logging
import shutil

import pytest
import torch
from french import corpus, task_row
from helpers import invoke, needs, output_of, refusal, write
from hypothesis import given
from hypothesis import strategies as st
from tiny_bert import save_tiny_roberta

from pronoun_mt.it_function.passages import passages as it_passages
from pronoun_mt.prediction.passages import passages as slot_passages
from pronoun_mt.prediction.reinflection import reinflect
from pronoun_mt.prediction.task_files import Sentence
from pronoun_mt.pretrained import fitting
from pronoun_mt.pretrained.classifier import new_classifier
from pronoun_mt.pretrained.passages import MASK, MAX_WORDS, Passage, tokenise

pytestmark = needs("transformers", "tokenizers")

ITS = {
    "pleonastic": "It rains .",
    "anaphoric": "I have a car and it has wheels .",
    "event": "He fell , and so it happened .",
}
SLOTS = {
    "il": ("It rains .", "REPLACE_0 pleut ."),
    "ce": ("It is true .", "REPLACE_0 est vrai ."),
    "ils": ("They sing .", "REPLACE_0 chantent ."),
}


@pytest.fixture(scope="module")
def roberta(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roberta")
    text = [*ITS.values(), *(line for pair in (*corpus(20, 1), *SLOTS.values()) for line in pair)]
    return folder, save_tiny_roberta(folder, text)


@pytest.fixture(scope="module")
def network(roberta):
    return new_classifier(str(roberta[0]), 3).eval()


def test_states_are_those_of_transformers_whatever_the_padding(roberta, network):
    texts = "It rains .", "I have a car and it has wheels ."
    found = [tokenise(Passage(x.split(), [(0,), (1,)]), network.tokeniser) for x in texts]
    with torch.no_grad():
        ours = network.read(found).flatten(0, 1)
        theirs = [
            roberta[1].roberta(torch.tensor([ids])).last_hidden_state[0, token]
            for ids, questions in found
            for (token,) in questions
        ]
    assert torch.allclose(ours, torch.stack(theirs), atol=1e-4)


WORDS = ["it", "It", "'s", ",", "(", "l'", "n't", "😀" * 50, "汉字" * 30, "x" * 500, "</s>"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=MAX_WORDS), st.data())
def test_any_passage_fits_and_each_question_finds_its_word(network, words, data):
    place = data.draw(st.integers(0, len(words) - 1))
    words[place] = "rains"
    ids, ((token,),) = tokenise(Passage(words, [(place,)]), network.tokeniser)
    assert len(ids) <= 512
    assert network.tokeniser.decode([ids[token]]).strip().startswith("r")


@given(st.lists(st.lists(st.sampled_from(["it", "a", "b", "c"]), max_size=150), max_size=4))
def test_each_it_is_asked_about_once_and_in_order(sentences):
    words, positions, ends = [], [], []
    for sentence in sentences:
        own = [len(words) + i for i, word in enumerate(sentence) if word == "it"]
        words += [f"{word}{len(words) + i}" for i, word in enumerate(sentence)]
        positions, ends = positions + own, ends + [len(words)] * len(own)
    found = list(it_passages(words, positions, ends))
    assert [x.words[i] for x in found for (i,) in x.questions] == [f"it{i}" for i in positions]
    assert all(len(passage.words) <= MAX_WORDS for passage in found)


def test_a_slot_reads_its_own_document_in_both_languages():
    def sentence(english, french, document):
        return Sentence(english.split(), french.split(), "", document)

    sentences = [
        sentence("Elsewhere .", "Ailleurs .", "a"),
        sentence("A car .", "Une voiture .", "b"),
        sentence("It goes if it can", "REPLACE_0 roule si REPLACE_3 peut", "b"),
    ]
    _, (words, ((mask, pronoun),)) = slot_passages(sentences, "inflected", {})
    assert " ".join(words) == "A car . It goes if it can </s> Une voiture . _ roule si <mask> peut"
    assert (words[mask], pronoun) == (MASK, 6)


def test_lemmas_get_back_their_gender_and_number():
    english = "the cars hit a house and they are lost".split()
    lemmas = "le voiture heurter un maison et REPLACE_6 être perdre".split()
    target = [x if x.startswith("REPLACE") else f"{x}|X" for x in lemmas]
    words = reinflect(Sentence(english, target, "1-1 4-4"), {"voiture": "f", "maison": "f"})
    assert " ".join(words) == "les voitures heurter une maison et REPLACE_they sont perdre"


def test_a_killed_run_goes_on_from_its_checkpoint(roberta, tmp_path, monkeypatch, caplog):
    examples = [fitting.Example(Passage(["It", "rains"], [(0,)]), [1])] * 64
    step, steps = fitting._step, []  # noqa: SLF001

    def failing_once(*arguments):
        steps.append(1)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(fitting, "_SAVE_EVERY", 2)
    monkeypatch.setattr(fitting, "_step", failing_once)
    with pytest.raises(KeyboardInterrupt):
        fitting.fit(new_classifier(str(roberta[0]), 3), examples, 1e-3, tmp_path)
    with caplog.at_level(logging.INFO, fitting.logger.name):
        fitting.fit(new_classifier(str(roberta[0]), 3), examples, 1e-3, tmp_path)
    assert len(steps) == 5  # two, the one that failed, and the last two


@pytest.fixture(scope="module")
def it_bundle(roberta, tmp_path_factory):
    folder = tmp_path_factory.mktemp("it")
    rows = [
        json.dumps({"text": x, "pronouns": [{"offset": x.lower().index("it "), "label": label}]})
        for label, x in ITS.items()
    ]
    gold = write(folder / "gold.jsonl", [row for line in rows for row in (line, "")])
    output = folder / "bundle"
    assert invoke("train", "it", gold, "--encoder", roberta[0], "-o", output).exit_code == 0
    return output


@needs("spacy", "en_core_web_sm")
def test_an_it_model_learns_and_labels_at_the_right_offsets(it_bundle, tmp_path):
    lines = write(tmp_path / "en", [*(x for line in ITS.values() for x in (line, "")), "Its bit."])
    assert output_of(tmp_path, "label-it", lines, "--model", it_bundle).split("\n")[::2] == [
        "It-pleonastic rains .",
        "I have a car and it-anaphoric has wheels .",
        "He fell , and so it-event happened .",
        "Its bit.",
    ]


@needs("spacy", "en_core_web_sm")
def test_another_base_is_refused(it_bundle, roberta, tmp_path):
    lines = write(tmp_path / "en", ["It rains."])
    arguments = "label-it", lines, "--model", it_bundle, "--base-model", tmp_path / "base"
    shutil.copytree(roberta[0], tmp_path / "base")
    assert output_of(tmp_path, *arguments).startswith("It-")
    (tmp_path / "base/tokenizer.json").write_text("{")
    assert "is damaged" in refusal(*arguments)
    save_tiny_roberta(tmp_path / "base", ["other text"], seed=2)
    assert "was trained on" in refusal(*arguments)


@pytest.fixture
def task(tmp_path):
    rows = [task_row(label, label, *pair) for label, pair in SLOTS.items()]
    write(tmp_path / "train.data", rows * 300)
    write(tmp_path / "train.doc-ids", list(map(str, range(900))))
    write(tmp_path / "valid.data", rows)
    write(tmp_path / "valid.doc-ids", ["a", "b", "c"])
    return tmp_path


def predictions(task, bundle):
    arguments = task / "valid.data", "--doc-ids", task / "valid.doc-ids", "--model", bundle
    return output_of(task, "predict", *arguments).split()


@needs("spacy", "en_core_web_sm", "kenlm")
def test_an_ngram_bundle_carries_its_it_model(it_bundle, task):
    assert invoke("train", "lm", task, "--it-model", it_bundle, "-o", task / "lm").exit_code == 0
    assert (task / "lm/it.safetensors").exists()
    assert predictions(task, task / "lm") == list(SLOTS)


def test_an_encoder_joins_a_predictor_and_learns(roberta, task):
    bundle = task / "large"
    assert invoke("train", "encoder", task, "--encoder", roberta[0], "-o", bundle).exit_code == 0
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    manifest["settings"]["styles"]["inflected"] |= {"encoder_weight": 1, "prior_weight": 1}
    manifest["settings"]["styles"]["inflected"]["class_counts"] = [1] * 8
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    assert predictions(task, bundle) == list(SLOTS)
    again = "train", "encoder", task, "--encoder", roberta[0], "--combine-with", bundle
    assert "from `train prediction`" in refusal(*again, "-o", task / "larger")


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_trains_and_agrees_with_the_cpu(roberta):
    passage = Passage(["It", "rains"], [(0,)])
    network = new_classifier(str(roberta[0]), 3).place_on("cuda")
    fitting.fit(network, [fitting.Example(passage, [1])] * 320, 1e-3)
    on_gpu = network.log_probabilities([passage])
    assert on_gpu.argmax() == 1
    assert network.cpu().log_probabilities([passage]) == pytest.approx(on_gpu, abs=0.2)
