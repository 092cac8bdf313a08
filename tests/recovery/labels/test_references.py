import json

from helpers import output_of, refusal, write

CHINESE = ["[doc]", "不知道", "我不知道", "", "去拿钥匙", "OK"]
ENGLISH = ["[doc]", "She doesn't know.", "I don't know.", "", "Go get your keys.", "OK"]


def test_a_test_set_is_tagged_from_its_reference_and_its_scores_say_so(tmp_path):
    chinese, english = write(tmp_path / "zh", CHINESE), write(tmp_path / "en", ENGLISH)
    tagged = output_of(tmp_path, "prepare", "test-set", chinese, english).splitlines()
    assert tagged == ["[doc]", "<她>_Auto不知道", "我不知道", "", "去拿<你的>_Auto钥匙", "OK"]

    options = ["--source", write(tmp_path / "tagged", tagged), "--json"]
    azpt = json.loads(output_of(tmp_path, "score", "translation", english, english, *options))[
        "azpt"
    ]
    assert azpt["score"] == 100 and "automatic-labels:2/2" in azpt["signature"]


def test_a_tag_that_is_there_already_stays(tmp_path):
    pair = write(tmp_path / "zh", ["<你>_S不知道"]), write(tmp_path / "en", ["She doesn't know."])
    assert output_of(tmp_path, "prepare", "test-set", *pair) == "<你>_S不知道\n"


def test_files_that_are_out_of_step(tmp_path):
    chinese = write(tmp_path / "zh", CHINESE)
    for english, cause in ((ENGLISH[:2], "differ in length"), (ENGLISH[::-1], "line 1: only one")):
        command = ["prepare", "test-set", chinese, write(tmp_path / "en", english)]
        assert cause in refusal(*command, "-o", tmp_path / "out")
