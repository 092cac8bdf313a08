import json
import tarfile

import pytest
from helpers import invoke, needs_parser, output_of, refusal, shared, write

from pronoun_mt.it_function.corpora import read_corpus
from pronoun_mt.it_function.features import instances
from pronoun_mt.it_function.parsing import parse
from pronoun_mt.it_function.verbnet import read_verbnet

SENTENCES = {
    "pleonastic": [f"It is {x} to see that he left." for x in ("easy", "hard", "nice", "sad")],
    "anaphoric": [f"I have a {x} and it has wheels." for x in ("car", "bike", "cart", "van")],
    "event": [f"He {x} and it happened suddenly." for x in ("fell", "left", "won", "died")],
}


def record(text, label):
    offset = text.lower().index("it ")
    return json.dumps({"text": text, "pronouns": [{"offset": offset, "label": label}]})


def labelled_words(path):
    (document,) = read_corpus(path)
    return document.id, [
        (document.sentences[s][t], s, label) for (s, t), label in document.labels.items()
    ]


def test_parcorfull_from_a_folder_or_an_archive(tmp_path):
    folder = tmp_path / "corpus"
    folder.mkdir()
    words = "It rains . It hurts it , that".split()
    marks = [
        'span="word_1" type="pleonastic"',
        'span="word_4..word_4" antetype="event"',
        'span="word_6" antetype="entity"',
        'span="word_4..word_5" antetype="entity"',
        'span="word_8" antetype="event"',
    ]
    for name, items in {
        "words": [f'<word id="word_{n}">{word}</word>' for n, word in enumerate(words, 1)],
        "sentence_level": ['<m span="word_1..word_3"/>', '<m span="word_4..word_8"/>'],
        "coref_level": [f"<m {mark}/>" for mark in marks],
    }.items():
        write(folder / f"003_42_{name}.xml", ["<all>", *items, "</all>"])
    with tarfile.open(tmp_path / "corpus.tar.xz", "w:xz") as archive:
        archive.add(folder, "corpus")
    expected = "42", [("It", 0, "pleonastic"), ("It", 1, "event"), ("it", 1, "anaphoric")]
    assert labelled_words(folder) == labelled_words(tmp_path / "corpus.tar.xz") == expected


def test_gum_events_come_from_the_chain(tmp_path):
    rows = [
        "1 Dogs NOUN 2 nsubj Entity=(1-event(2-animal)",
        "2 bark VERB 0 root Entity=1)",
        "",
        "1 It PRON 2 nsubj Entity=(1-event)",
        "2 scares VERB 0 root _",
        "3 it PRON 2 obj Entity=(2-animal)",
        "",
        "1 It PRON 2 expl _",
        "2 rains VERB 0 root _",
    ]
    lines = [
        "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t{}".format(*row.split()) if row else "" for row in rows
    ]
    _, labels = labelled_words(write(tmp_path / "a.conllu", ["# newdoc", *lines]))
    assert set(labels) == {("It", 1, "event"), ("it", 1, "anaphoric"), ("It", 2, "pleonastic")}


def test_qa_it(tmp_path):
    path = write(tmp_path / "qa.tsv", ["x\tis [[it]] late ? >>>>> [[It]] broke [[it]]\t1,4,2"])
    assert labelled_words(path)[1] == [("it", 0, "pleonastic"), ("it", 1, "anaphoric")]


def test_the_published_corpora():
    parcor = read_corpus(shared("it/parcorfull-en.tar.xz"))
    assert sum(len(document.labels) for document in parcor) == pytest.approx(1205, abs=15)
    assert read_verbnet(shared("it/verbnet3.4.tar.xz"))["eat"] == "concrete"


def test_the_built_in_classifier_has_not_seen_the_prediction_talks():
    from pronoun_mt.bundles.folders import open_model

    ids = {
        i
        for s in ("dev", "test")
        for i in shared(f"fr/discomt2015/{s}.doc-ids").read_text().split()
    }
    talks = ids & {document.id for document in read_corpus(shared("it/parcorfull-en.tar.xz"))}
    assert len(talks) == 20
    assert talks == set(open_model("en-it", "it").manifest["settings"]["excluded_documents"])


@needs_parser
def test_features_of_a_cleft():
    before = "She said that he left .".split()
    previous, doc = parse([before, "It isn 't difficult to find the house .".split()])
    (instance,) = instances(doc, before, previous)
    expected = (
        "before2=left after2=n't previous_that=True cleft=True predicate=difficult right_noun=house"
    )
    assert {*expected.split(), "head_lemma=be", "adjective=difficult"} <= set(instance.features)


@needs_parser
def test_train_label_and_score(tmp_path):
    train = [
        line
        for label, texts in SENTENCES.items()
        for t in texts[:3] * 3
        for line in (record(t, label), "")
    ]
    corpus, ids = write(tmp_path / "train.jsonl", train), write(tmp_path / "ids", ["train-2"])
    assert (
        invoke("train", "it", corpus, "--exclude-doc-ids", ids, "-o", tmp_path / "it").exit_code
        == 0
    )
    assert json.loads((tmp_path / "it/manifest.json").read_bytes())["settings"][
        "excluded_documents"
    ] == ["train-2"]
    text = write(tmp_path / "text", [texts[3] for texts in SENTENCES.values()])
    gold = write(tmp_path / "gold", [record(texts[3], label) for label, texts in SENTENCES.items()])
    output = output_of(
        tmp_path, "label-it", text, "--model", tmp_path / "it", "--output-format", "jsonl"
    )
    scores = output_of(
        tmp_path, "score", "it", gold, write(tmp_path / "out", output.splitlines()), "--json"
    )
    assert json.loads(scores)["macro"]["f1"]["score"] == 100


@needs_parser
def test_the_built_in_classifier_keeps_the_text(tmp_path):
    lines = ["[doc]", "  It’s important to know that I left.", "", "Its wit is no item."]
    expected = [lines[0], "  It-pleonastic’s important to know that I left.", *lines[2:]]
    assert output_of(tmp_path, "label-it", write(tmp_path / "text", lines)).splitlines() == expected


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (record("So it goes.", "cleft"), 'unknown label "cleft"'),
        (record("It goes.", "event"), "the text differs"),
        ('{"text": "So it goes.", "pronouns": []}', "no label at offset 3"),
        (
            '{"text": "So it goes.", "pronouns": [{"offset": 0, "label": "event"}]}',
            'there is no "it"',
        ),
        ("So it-event goes.", "not valid JSON"),
    ],
)
def test_bad_labels(tmp_path, output, cause):
    files = (
        write(tmp_path / "gold", [record("So it goes.", "event")]),
        write(tmp_path / "out", [output]),
    )
    assert f"out, line 1: {cause}" in refusal("score", "it", *files)
