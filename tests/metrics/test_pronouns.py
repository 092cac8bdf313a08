"""aZPT, its precision, and the paired bootstrap."""

import json

import pytest
from helpers import output_of, refusal, write

from pronoun_mt import score_translation
from pronoun_mt.metrics.pronouns import PronounJudge
from pronoun_mt.text.tagged import parse_tagged

SOURCE = ["[doc]", "<我>_S不知道", "<你>_S看到<他的>_Pa车了吗", "天气很好"]
RIGHT = ["[doc]", "I don't know.", "Did you see his car?", "Nice weather."]
WRONG = ["[doc]", "I don't know.", "Did she see the car?", "Nice weather."]


@pytest.fixture(scope="module")
def judge():
    return PronounJudge()


@pytest.mark.parametrize(
    ("source", "english", "gold", "output", "correct"),
    [
        ("<我>_S不知道", "I don't know.", 1, 1, 1),
        ("<我>_S不知道", "She doesn't know.", 1, 1, 0),
        ("<我>_S不知道", "Don't know.", 1, 0, 0),
        ("不知道", "I don't know.", 0, 1, 0),
        ("我不知道", "I don't know.", 0, 0, 0),
        ("告诉<他>_O", "Tell him.", 1, 1, 1),
        ("告诉<他>_S", "Tell him.", 1, 1, 0),
        ("告诉<他>", "Tell him.", 1, 1, 1),
        ("去拿<她的>_Pa钥匙", "Get her keys.", 1, 1, 1),
        ("去拿<他>_Pa钥匙", "Get his keys.", 1, 1, 1),
        ("去拿<他>_Pa钥匙", "Get him keys.", 1, 1, 0),
        ("<我们>_S走吧", "Let's go.", 1, 1, 1),
        ("我知道<我>_S错了", "I know that's wrong.", 1, 0, 0),
        ("我知道<我>_S错了", "I know I was wrong.", 1, 1, 1),
        ("<我>_S知道<我>_S错了", "I know that's wrong.", 2, 1, 1),
        (
            "<我>_S喜欢咖啡和面包 但是医生说不行",
            "Like coffee and bread, but the doctor said I can't.",
            1,
            1,
            0,
        ),
        ("<你自己>_R看", "", 0, 0, 0),
    ],
)
def test_counts(judge, source, english, gold, output, correct):
    assert judge.judge(parse_tagged(source), english).counts() == (gold, output, correct)


def test_the_command_and_the_function_agree(tmp_path):
    gold, output, source = map(write, (tmp_path / x for x in "abc"), (RIGHT, WRONG, SOURCE))
    arguments = ["score", "translation", gold, output, "--source", source, "--baseline", gold]
    record = json.loads(output_of(tmp_path, *arguments, "--json"))
    assert record == score_translation(RIGHT, WRONG, source=SOURCE, baseline=RIGHT)
    names = ("azpt", "pronoun_precision", "pronoun_f1")
    assert [record[name]["score"] for name in names] == [33.33, 50, 40]
    assert (record["azpt"]["baseline"], record["azpt"]["difference"]["score"]) == (100, -66.67)
    assert "aligner:" in record["azpt"]["signature"]
    assert "difference" in output_of(tmp_path, *arguments).splitlines()[0]


def test_pairing_finds_a_gain_that_the_intervals_hide():
    source, references = ["<我>不知道"] * 200, ["I don't know."] * 200
    better, worse = ([*references[:n], *["You don't know."] * (200 - n)] for n in (110, 100))
    azpt = score_translation(references, better, source=source, baseline=worse)["azpt"]
    assert azpt["low"] < azpt["baseline"] == 50
    assert azpt["difference"]["low"] > 0 and azpt["p_value"] < 0.01
    same = score_translation(references, worse, baseline=worse)["bleu"]
    assert (same["difference"], same["p_value"]) == ({"score": 0, "low": 0, "high": 0}, 1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (SOURCE[:-1], "differ in length"),
        (["[doc]", "好", "好", "好"], "no tagged pronouns"),
        ([*SOURCE[1:], "[doc]"], "line 1"),
        ([*SOURCE[:-1], "好" * 2001], "line 4: pronouns are scored in lines of up to 2000"),
    ],
)
def test_a_source_that_does_not_fit(tmp_path, source, cause):
    gold = write(tmp_path / "en", RIGHT)
    assert cause in refusal(
        "score", "translation", gold, gold, "--source", write(tmp_path / "zh", source)
    )


def test_a_breakdown_by_pronoun_and_by_line(tmp_path):
    files = write(tmp_path / "gold", RIGHT), write(tmp_path / "output", WRONG)
    options = ["--source", write(tmp_path / "zh", SOURCE), "--by-pronoun", "--json"]
    scores = json.loads(
        output_of(tmp_path, "score", "translation", *files, *options, "--lines", tmp_path / "lines")
    )
    assert [scores[f"azpt:{word}"]["score"] for word in ("我", "你", "他的")] == [100, 0, 0]
    first, second, third = map(json.loads, (tmp_path / "lines").read_bytes().splitlines())
    assert (first["line"], first["chrf"], third["pronouns"]) == (2, 100, [])
    assert first["pronouns"] == [{"offset": 0, "pronoun": "我", "right": True, "english": "i"}]
    assert [pronoun["right"] for pronoun in second["pronouns"]] == [False, False]


def test_each_line_of_a_recovery_has_its_result(tmp_path):
    files = write(tmp_path / "gold", ["<我>爱<你>"]), write(tmp_path / "output", ["<我>爱<她>"])
    output_of(tmp_path, "score", "recovery", *files, "--lines", tmp_path / "lines")
    assert json.loads((tmp_path / "lines").read_bytes()) == {
        "text": "爱",
        "right": [{"offset": 0, "pronoun": "我"}],
        "missed": [{"offset": 1, "pronoun": "你"}],
        "invented": [{"offset": 1, "pronoun": "她"}],
    }
