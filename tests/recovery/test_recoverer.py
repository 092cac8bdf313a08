import itertools
import json

import pytest
from helpers import CHAT, documents, output_of, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt import InputError, Recoverer
from pronoun_mt.text.pronouns import CONCRETE
from pronoun_mt.text.tagged import parse_tagged

LINES = CHAT.read_text(encoding="utf-8").splitlines()
CONVERSATION = [line for line in LINES if line] * 7


@pytest.fixture(scope="module")
def eager():
    """Inserts nearly everywhere, so that properties of insertion are really exercised."""
    return Recoverer.load(device="cpu", threshold=0.001)


def assert_same(actual, expected):
    assert [line.recovered for line in actual] == [line.recovered for line in expected]
    assert probabilities(actual) == pytest.approx(probabilities(expected), abs=1e-4)


def probabilities(results):
    return [pronoun.probability for line in results for pronoun in line.pronouns]


def test_the_built_in_model_recovers_plain_cases(recoverer):
    results = recoverer.recover(["你去哪儿了？", "不知道。", "确定吗？", "我爱你。"])
    assert [r.recovered for r in results] == [
        "你去哪儿了？",
        "我不知道。",
        "你确定吗？",
        "我爱你。",
    ]


@given(documents)
@settings(max_examples=40)
def test_taking_out_the_insertions_gives_the_input_back(eager, lines):
    for line, result in zip(lines, eager.recover(lines), strict=True):
        text = result.recovered
        for pronoun in result.pronouns:
            assert pronoun.pronoun.replace("們", "们") in CONCRETE
            assert text[pronoun.offset :].startswith(pronoun.pronoun)
            text = text[: pronoun.offset] + text[pronoun.offset + len(pronoun.pronoun) :]
        assert text == result.text == line


@given(documents, st.integers(1, 60))
@settings(max_examples=15)
def test_results_do_not_depend_on_the_batch_size(eager, lines, size):
    lines = [*lines, *CONVERSATION]
    other = Recoverer.load(device="cpu", threshold=eager.threshold, batch_size=size)
    assert_same(other.recover(lines), eager.recover(lines))


def test_a_line_sees_five_before_and_two_after_wherever_a_passage_ends(eager):
    whole = eager.recover(CONVERSATION)
    alone = [
        eager.recover(CONVERSATION[max(index - 5, 0) : index + 3])[min(index, 5)]
        for index in range(len(CONVERSATION))
    ]
    assert_same(alone, whole)


@pytest.mark.parametrize("boundary", ["", "  ", "[doc]", "[DOC]"])
def test_context_stops_at_a_boundary(eager, boundary):
    first, second = CONVERSATION[:4], CONVERSATION[4:9]
    assert_same(eager.recover([*first, boundary, *second])[5:], eager.recover(second))
    assert probabilities(eager.recover(first + second)[4:]) != probabilities(eager.recover(second))


def test_the_kind_of_punctuation_makes_no_difference(eager):
    results = eager.recover(["不用了 谢谢", "", "“不用了，谢谢。”"])
    assert probabilities(results[:1]) == pytest.approx(probabilities(results[2:]), abs=1e-5)
    assert probabilities(results)


def test_speakers_reach_the_model_but_their_names_do_not(eager):
    lines = LINES[:4]
    turns = eager.recover(lines, "ABAB")
    assert [line.speaker for line in turns] == list("ABAB")
    assert_same(eager.recover(lines, ["甲", "乙", "甲", "乙"]), turns)
    assert probabilities(eager.recover(lines, "AAAA")) != probabilities(turns)


@pytest.mark.parametrize("endless", [CONVERSATION, ["不知道", ""], ["OK"], [""]])
def test_streaming_reads_only_a_little_ahead(recoverer, endless):
    source = iter(["不知道", *itertools.islice(itertools.cycle(endless), 100_000)])
    assert next(recoverer.stream(source)).text == "不知道"
    assert len(list(source)) > 95_000


def test_misuse_of_the_api(recoverer):
    with pytest.raises(TypeError, match="list of lines"):
        recoverer.recover("不知道")
    with pytest.raises(InputError, match="2 lines and 1 speakers"):
        recoverer.recover(["好", "好"], ["A"])
    with pytest.raises(InputError, match="threshold"):
        Recoverer.load(threshold=0)


def test_the_three_formats_agree(tmp_path):
    plain, tagged, jsonl = (
        output_of(tmp_path, "recover", CHAT, "--output-format", name).splitlines()
        for name in ("plain", "tagged", "jsonl")
    )
    records = list(map(json.loads, jsonl))
    assert [record["text"] for record in records] == LINES != plain
    assert [record["recovered"] for record in records] == plain
    assert [parse_tagged(line).recovered for line in tagged] == plain
    first = next(pronoun for record in records for pronoun in record["pronouns"])
    assert set(first) == {"offset", "pronoun", "probability"}


def test_a_pipe_keeps_line_endings_and_stderr_quiet():
    result = run("recover", stdin="[doc]\r\n不知道\r\n\r\nOK".encode("utf-8-sig"))
    assert (result.stdout, result.stderr) == ("[doc]\r\n我不知道\r\n\r\nOK", "")


def test_the_output_may_be_the_input(tmp_path):
    path = write(tmp_path / "result", ["不知道"] * 2)
    assert output_of(tmp_path, "recover", path) == "我不知道\n" * 2
