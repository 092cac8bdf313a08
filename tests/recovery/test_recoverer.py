"""The recovery seam: what is decided above any backend."""

import itertools
import json

import pytest
from helpers import SCRIPTED, output_of, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import InputError, Recoverer
from pronoun_mt.text.tagged import parse_tagged

LINES = ["妈妈来了", "不知道，走吧", "", "确定吗", "饿了"]


def recovered(lines, **settings):
    return [line.recovered for line in Recoverer.load("scripted", **settings).recover(lines)]


def test_the_threshold_is_the_backend_s_unless_it_is_given():
    assert recovered(LINES)[1] == "她不知道，她走吧"
    assert recovered(LINES, for_translation=True)[1] == "她不知道，走吧"
    assert recovered(LINES, threshold=0.95) == LINES


def test_close_candidates_are_listed_unless_a_threshold_is_given():
    (result,) = Recoverer.load("scripted").recover(["饿了"])
    (gap,) = result.undecided
    assert (result.pronouns, gap.offset, gap.probability) == ((), 0, pytest.approx(0.9))
    assert dict(gap.candidates) == pytest.approx(dict.fromkeys("他她它", 0.3))
    assert recovered(["饿了"], threshold=0.2) == ["他饿了"]


def test_pronouns_are_in_the_text_s_script():
    assert recovered(["大家來了", "不知道"])[1] == "我們不知道"
    assert recovered(["大家来了"] * 9 + ["說得對"])[-2:] == ["大家来了", "我們說得對"]


@given(st.lists(st.sampled_from(LINES), max_size=30), st.integers(1, 9))
def test_each_chunk_brings_the_context_that_the_backend_asks_for(lines, size):
    whole, cut = (Recoverer.load("scripted", batch_size=n).recover(lines) for n in (1000, size))
    assert cut == whole


@pytest.mark.parametrize("endless", [LINES, ["不知道"], ["OK"], [""]])
def test_streaming_reads_only_a_little_ahead(endless):
    source = iter(["不知道", *itertools.islice(itertools.cycle(endless), 100_000)])
    assert next(Recoverer.load("scripted").stream(source)).text == "不知道"
    assert len(list(source)) > 95_000


def test_misuse_of_the_api():
    recoverer = Recoverer.load("scripted")
    for method, error in itertools.product(
        (recoverer.recover, recoverer.stream), (InputError, TypeError)
    ):
        with pytest.raises(error, match="list of lines"):
            method("一句话")
    with pytest.raises(InputError, match="2 lines and 1 speakers"):
        recoverer.recover(["好", "好"], ["A"])
    with pytest.raises(InputError, match="threshold"):
        Recoverer.load("scripted", threshold=0)


def test_the_three_formats_agree(tmp_path):
    command = ["recover", write(tmp_path / "zh", LINES), *SCRIPTED, "--output-format"]
    plain, tagged, jsonl = (
        output_of(tmp_path, *command, name).splitlines() for name in ("plain", "tagged", "jsonl")
    )
    records = list(map(json.loads, jsonl))
    assert [record["text"] for record in records] == LINES != plain
    assert [record["recovered"] for record in records] == plain
    assert [parse_tagged(line).recovered for line in tagged] == plain
    assert set(records[1]["pronouns"][0]) == {"offset", "pronoun", "probability"}
    assert set(records[4]["undecided"][0]) == {"offset", "probability", "candidates"}
