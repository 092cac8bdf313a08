"""What holds for a network that reads words, whatever its weights."""

import pytest
from helpers import CHAT, documents
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt import Recoverer
from pronoun_mt.text.pronouns import CONCRETE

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


def test_traditional_text_gets_the_same_pronouns_in_its_own_script(eager):
    simplified = eager.recover(["时间不多了", "必须离开这里", "没有别的办法", "觉得怎么样"])
    traditional = eager.recover(["時間不多了", "必須離開這裡", "沒有別的辦法", "覺得怎麼樣"])
    assert probabilities(traditional) == probabilities(simplified) != []
