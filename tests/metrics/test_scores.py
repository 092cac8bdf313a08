import json

import pytest
import sacrebleu
from helpers import output_of, refusal, write

GOLD = ["[doc]", "<我>_S去拿<我的>_Pa伞", "<你>_S来吗", "<我>_S不来", "好"]
OUTPUT = ["[doc]", "<我>去拿伞", "<我>来吗", "<我>不来", "好<它>"]
REFERENCES = ["The cat sat on the mat.", "I don't know where he is.", "We should go home now."]
TRANSLATIONS = ["the cat sat on a mat.", "I don't know where she is.", "You should go home now."]


def score(folder, kind, gold, output, *options):
    files = write(folder / "gold", gold), write(folder / "output", output)
    return output_of(folder, "score", kind, *files, *options)


def test_recovery_scores(tmp_path):
    result = json.loads(score(tmp_path, "recovery", GOLD, OUTPUT, "--json"))

    def prf(row):
        return [row[key]["score"] for key in ("precision", "recall", "f1")]

    assert prf(result["micro"]) == [50, 50, 50]
    assert prf(result["detection"]) == [75, 75, 75]
    assert prf(result["pronouns"]["我"]) == [66.67, 100, 80]
    assert prf(result["pronouns"]["它"]) == [0, 0, 0]
    assert prf(result["weighted"]) == [33.33, 50, 40]  # 我 is half of the gold
    assert (result["micro"]["gold"], result["pronouns"]["我"]["output"]) == (4, 3)
    assert "match:offset+word|bs:1000" in result["signature"]


def test_intervals_are_repeatable_and_shrink_with_the_root_of_the_size(tmp_path):
    def width(copies):
        result = score(tmp_path, "recovery", GOLD * copies, OUTPUT * copies, "--json")
        f1 = json.loads(result)["micro"]["f1"]
        assert f1["low"] < f1["score"] == 50 < f1["high"]
        return f1["high"] - f1["low"]

    assert width(20) == width(20)
    assert width(20) / width(2000) == pytest.approx(10, rel=0.15)


def test_recovery_table_from_jsonl(tmp_path):
    output = ['{"text": "来吗", "pronouns": [{"offset": 0, "pronoun": "你"}]}']
    table = score(tmp_path, "recovery", ["<你>来吗"], output).splitlines()
    assert table[1].split() == ["micro", *["100.0", "[100.0,", "100.0]"] * 3, "1", "1"]


def test_text_without_pronouns_scores_zero(tmp_path):
    result = json.loads(score(tmp_path, "recovery", ["好"], ["好"], "--json"))
    assert result["micro"]["f1"] == {"score": 0, "low": 0, "high": 0}


def test_translation_scores_are_sacrebleus_without_the_boundaries(tmp_path):
    gold, output = ["[doc]", *REFERENCES, "", "Lost."], ["[doc]", *TRANSLATIONS, "", ""]
    result = json.loads(score(tmp_path, "translation", gold, output, "--json"))
    arguments = [*TRANSLATIONS, ""], [[*REFERENCES, "Lost."]]
    expected = {
        "bleu": sacrebleu.corpus_bleu(*arguments),
        "bleu_lowercase": sacrebleu.corpus_bleu(*arguments, lowercase=True),
        "chrf": sacrebleu.corpus_chrf(*arguments),
    }
    for name, row in result.items():
        assert row["low"] < row["score"] == round(expected[name].score, 2) < row["high"]
    assert "case:lc" in result["bleu_lowercase"]["signature"]


@pytest.mark.parametrize(
    ("kind", "gold", "output", "cause"),
    [
        ("recovery", GOLD, OUTPUT[:-1], "has 5 lines and"),
        ("recovery", ["<你>来吗"], ["你来吗"], "line 1: without its pronouns, the text differs"),
        ("recovery", [], [], "no lines to score"),
        ("translation", REFERENCES, TRANSLATIONS * 2, "differ in length"),
        ("translation", ["[doc]", "Hi."], ["Hi.", "[doc]"], "line 1: only one"),
    ],
)
def test_files_that_do_not_match(tmp_path, kind, gold, output, cause):
    files = write(tmp_path / "gold", gold), write(tmp_path / "output", output)
    assert cause in refusal("score", kind, *files)


def test_blank_lines_at_the_end_do_not_count(tmp_path):
    clean = score(tmp_path, "recovery", GOLD, OUTPUT)
    assert score(tmp_path, "recovery", [*GOLD, "", ""], OUTPUT) == clean
