import gzip
import json

import pytest
from french import FOUR_SENTENCES, task_row
from helpers import output_of, refusal, shared, write

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.prediction.slots import task_line
from pronoun_mt.prediction.tokenisation import ENGLISH, FRENCH, tokenise

ANSWERS = ["il", "cela", "ils", "ils NONE"]


def score(folder, gold, answers, *options):
    files = write(folder / "gold", gold), write(folder / "answers", answers)
    return json.loads(output_of(folder, "score", "prediction", *files, "--json", *options))


@pytest.mark.parametrize(
    ("gold", "answers", "correct", "macro"),
    [
        ("test.data", "test.whatelles.out", 837, [67.28, 62.79, 63.52]),
        ("dev.data", "dev.baseline.out", 498, [57.70, 49.58, 50.72]),
    ],
)
def test_the_official_scorers_figures(tmp_path, gold, answers, correct, macro):
    files = [shared(f"fr/discomt2015/{name}") for name in (gold, answers)]
    result = json.loads(output_of(tmp_path, "score", "prediction", *files, "--json"))
    assert result["accuracy"]["correct"] == correct
    assert [result["macro"][key]["score"] for key in ("precision", "recall", "f1")] == macro


def test_scores_by_class_and_for_it_alone(tmp_path):
    result = score(tmp_path, FOUR_SENTENCES, ANSWERS)
    assert result["macro"]["recall"]["score"] == 37.5  # three of eight classes are right
    assert result["confusion"]["ce"]["cela"] == 1
    assert result["classes"]["ils"]["gold"] == 2
    assert (result["it"]["accuracy"]["correct"], result["it"]["accuracy"]["total"]) == (2, 3)


@pytest.mark.parametrize(
    ("pair", "gold", "answer", "classes"),
    [
        ("en-fr", "cela ce", "Ça c’", 8),
        ("fr-en", "this these", "that those", 8),
        ("en-de", "es OTHER", "es none", 5),
        ("de-en", "you there", "you there", 9),
    ],
)
def test_language_pairs_and_aliases(tmp_path, pair, gold, answer, classes):
    row = task_row(gold, gold, "a b", "REPLACE_1 REPLACE_0")
    result = score(tmp_path, [row], [f"{answer}\tignored"], "--language-pair", pair)
    assert result["macro"]["recall"]["score"] == round(200 / classes, 2)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: (text + "\n\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_task_files_as_people_save_them(tmp_path, save):
    rows = [
        *FOUR_SENTENCES,
        task_row("ça", "Ça", "It went well .", "REPLACE_0 a été très réussi ."),
    ]
    expected = score(tmp_path, rows, [*ANSWERS, "cela"])
    (tmp_path / "saved").write_bytes(save("".join(row + "\n" for row in rows)))
    arguments = "score", "prediction", tmp_path / "saved", tmp_path / "answers", "--json"
    assert json.loads(output_of(tmp_path, *arguments)) == expected


@pytest.mark.parametrize(
    ("row", "answers", "message"),
    [
        ("il\tIl\tIt rains .", ["il", "il"], "gold, line 2: expected 5 tab-separated columns"),
        (
            task_row("il", "il", "It", "REPLACE_1"),
            ["il", "il"],
            "gold, line 2: REPLACE_1 is out of range",
        ),
        (
            task_row("lui", "lui", "It", "REPLACE_0"),
            ["il", "il"],
            'gold, line 2: unknown class "lui"',
        ),
        (
            task_row("", "", "It", "REPLACE_0"),
            ["il", "il"],
            "gold, line 2: 1 slot(s), and 0 class(es)",
        ),
        (
            task_row("il", "il", "It", "REPLACE_0", "0:0"),
            ["il", "il"],
            "gold, line 2: the alignment",
        ),
        (FOUR_SENTENCES[0], ["il", "er"], 'answers, line 2: unknown class "er"'),
        (FOUR_SENTENCES[0], ["il il", "il"], "answers, line 1: 1 slot(s), and 2 class(es)"),
        (FOUR_SENTENCES[0], ["il"], "answers, line 2: the files differ in length"),
        (FOUR_SENTENCES[0], ["il"] * 3, "gold, line 3: the files differ in length"),
    ],
)
def test_bad_rows_give_file_line_and_cause(tmp_path, row, answers, message):
    files = write(tmp_path / "gold", [FOUR_SENTENCES[0], row]), write(tmp_path / "answers", answers)
    assert message in refusal("score", "prediction", *files)


def test_ids_of_the_wrong_length_and_a_truncated_archive(tmp_path):
    data, ids = write(tmp_path / "data", FOUR_SENTENCES), write(tmp_path / "ids", "111")
    assert "ids, line 4: the files differ" in refusal("predict", data, "--doc-ids", ids)
    (tmp_path / "data.gz").write_bytes(gzip.compress(data.read_bytes())[:-12])
    assert "damaged gzip" in refusal("predict", tmp_path / "data.gz")


def test_tokens_are_the_tasks():
    assert tokenise("It’s 3.5, isn't it?", ENGLISH) == [
        "It",
        "'s",
        "3.5",
        ",",
        "isn",
        "'t",
        "it",
        "?",
    ]
    assert tokenise("Est-ce qu’il dort...", FRENCH) == ["Est-ce", "qu'", "il", "dort", "..."]


@pytest.mark.parametrize(
    ("english", "french", "links", "expected"),
    [
        ("It rains", "Il pleut", {0: 0, 1: 1}, "il|Il|REPLACE_0 pleut|0-0 1-1"),
        ("so it rains", "donc il pleut", {0: 0, 2: 2}, "il|il|donc REPLACE_1 pleut|0-0 1-1 2-2"),
        ("I see it", "je le vois", {0: 0, 1: 2, 2: 1}, "OTHER|le|je REPLACE_2 vois|0-0 1-2 2-1"),
        ("he did it", "il réussit", {0: 0, 1: 1}, "OTHER|NONE|il réussit REPLACE_2|0-0 1-1"),
        ("it failed", "ce plan échoue", {2: 1}, "OTHER|NONE|REPLACE_0 ce plan échoue|1-3"),
    ],
)
def test_slots(english, french, links, expected):
    columns = (
        task_line(english.split(), french.split(), Alignment(links, links)).format().split("\t")
    )
    assert columns.pop(2) == english
    assert "|".join(columns) == expected
