"""A person's pronouns stay, and the rest are filled in around them."""

import pytest
import scripted
from helpers import lines
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import Pronoun, Recoverer, Segment
from pronoun_mt.recovery.explanation import explain
from pronoun_mt.text.tagged import format_tagged, parse_tagged


def recovered(*tagged):
    results = Recoverer.load("scripted").recover(map(parse_tagged, tagged))
    return list(map(format_tagged, results))


def test_a_correction_is_kept_and_the_rest_is_filled():
    assert recovered("<你们>不知道，确定吗") == ["<你们>不知道，<我>确定吗"]
    assert recovered("<event>不知道") == ["<event>不知道"]


def test_a_correction_is_context_for_later_lines():
    assert recovered("来了。", "不知道去哪儿。")[1].startswith("<我>")
    assert recovered("<她>来了。", "不知道去哪儿。")[1].startswith("<她>")


def test_a_model_s_pronoun_is_recovered_again():
    (result,) = Recoverer.load("scripted").recover([Segment("不知道", (Pronoun(0, "她", 0.4),))])
    assert result.recovered == "我不知道"


@pytest.fixture(scope="module", params=[None, "scripted-everywhere"])
def eager(request):
    return Recoverer.load(request.param, device="cpu", threshold=0.001)


@given(lines, st.sets(st.integers(0, 60), max_size=3))
def test_corrections_survive_wherever_they_stand(eager, text, offsets):
    given = tuple(Pronoun(offset, "她们") for offset in sorted(offsets) if offset <= len(text))
    (result,) = eager.recover([Segment(text, given)])
    assert result.text == text and all(p.offset <= len(text) for p in result.pronouns)
    assert tuple(p for p in result.pronouns if p.offset in offsets) == given


def test_explain_points_into_the_text_without_its_corrections():
    (explanation,) = explain(Recoverer(scripted.Recoverer()), [parse_tagged("<你们>来，不知道")])
    assert (explanation.slot.offset, explanation.window[0].span) == (2, (0, 5))
