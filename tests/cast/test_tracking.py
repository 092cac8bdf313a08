"""Who is meant. The scripted recoverer says 我, so each third person is the tracker's work."""

import re

import pytest
import scripted
from helpers import ROOT, SCRIPTED, output_of, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import Recoverer, Segment
from pronoun_mt.cast import tracking
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.tagged import format_tagged

CASES = ROOT / "tests/cases"


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    return write(tmp_path_factory.mktemp("cast") / "cast", ["子涵/涵涵,f", "周明,m", "高兴,m"])


def last_line(text, cast=None, speakers=None):
    results = Recoverer.load("scripted", cast=cast).recover(text.split("|"), speakers)
    return format_tagged(results[-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我姐姐昨天来了。|不知道去哪儿。", "<她>不知道去哪儿。"),
        ("那个和尚走了过来。|不知道去哪儿。", "<他>不知道去哪儿。"),
        ("李娜的哥哥来了。|不知道去哪儿。", "<他>不知道去哪儿。"),
        ("李娜来了。|不知道去哪儿。", "<她>不知道去哪儿。"),
        ("姐姐看见了哥哥。|不知道去哪儿。", "<她>不知道去哪儿。"),
        ("我姐姐说|不知道", "<她>不知道"),
        ("陈子涵来了，她很累。|哥哥走了。|陈子涵哭了。|不知道去哪儿。", "<她>不知道去哪儿。"),
        ("姐姐说：“我累了。”|不知道去哪儿。", "<她>不知道去哪儿。"),
        # In a quotation, in talk, and after another subject, the speaker is still 我.
        ("姐姐说：“不知道去哪儿。”", "姐姐说：“<我>不知道去哪儿。”"),
        ("姐姐去哪儿了？|不知道。", "<我>不知道。"),
        ("你好。|姐姐来了。|不知道去哪儿。", "<我>不知道去哪儿。"),
        ("姐姐来了。|我走了。|不知道去哪儿。", "<我>不知道去哪儿。"),
        ("姐姐和哥哥来了。|不知道去哪儿。", "<我>不知道去哪儿。"),
        ("姐姐，快来。|不知道去哪儿。", "<我>不知道去哪儿。"),
        ("姐姐说得对|不知道", "<我>不知道"),
        ("姐姐来了。|小蚂蚁跑了。|不知道去哪儿。", "<我>不知道去哪儿。"),
        ("姐姐来了。||不知道去哪儿。", "<我>不知道去哪儿。"),
    ],
)
def test_who_a_line_is_about(text, expected):
    assert last_line(text) == expected


def test_another_speaker_does_not_go_on_with_the_account():
    text = "姐姐来了。|不知道去哪儿。"
    assert last_line(text, speakers="AA").startswith("<她>")
    assert last_line(text, speakers="AB").startswith("<我>")


@pytest.mark.parametrize(
    ("text", "speakers", "expected"),
    [
        ("子涵来过|" + "真的吗|" * 30 + "医生呢|是个好人", None, "她"),
        ("子涵来过|" + "真的吗|" * 60 + "医生呢|是个好人", None, "他"),
        ("子涵和周明来过吗|医生呢|是个好人", None, "他"),
        ("子涵来过吗|哥哥来了吗|医生呢|是个好人", None, "他"),
        ("子涵，你好|医生呢|是个好人", None, "他"),
        ("好|子涵来过吗|医生呢|是个好人", ["涵涵", "乙", "乙", "乙"], "他"),
        ("我很高兴|妈妈呢|是个好人", None, "她"),
    ],
)
def test_the_cast_settles_a_gender_while_nobody_else_is_talked_about(
    cast, text, speakers, expected
):
    assert last_line(text, cast, speakers) == f"<{expected}>是个好人"


def test_a_pronoun_that_the_cast_changes_has_its_own_probability(cast):
    lines = ["子涵来过吗", "医生呢", "是个好人"]
    (before,), (after,) = (
        Recoverer.load("scripted", cast=x).recover(lines)[-1].pronouns for x in (None, cast)
    )
    assert (before.pronoun, before.origin, after.pronoun, after.origin) == (
        *("他", "model"),
        *("她", "cast"),
    )
    assert after.probability == pytest.approx(0.9 * before.probability)


def test_the_english_is_never_rewritten(tmp_path, cast):
    english = "He told her to let her leave."
    options = ["--translator", f"sed 's/.*/{english}/'", "--cast", cast, *SCRIPTED]
    output = output_of(
        tmp_path, "translate", write(tmp_path / "a", ["周明来了。", "走了。"]), *options
    )
    assert output.splitlines() == [english] * 2


LINES = ["子涵来了。", "陈子明笑了，他很累。", "陈子明走了。", "你好吗？", *["不知道去哪儿。"] * 3]


@given(st.lists(st.tuples(st.sampled_from(LINES), st.integers(1, 25)), max_size=8))
def test_no_memory_is_longer_than_the_context_that_is_asked_for(cast, runs):
    recoverer = Recoverer.load("scripted", cast=cast)
    lines = [Segment(text) for text, count in runs for _ in range(count)] + [Segment(LINES[-1])]
    whole = list(tracking.track(Chunk([], lines, []), recoverer.cast))
    alone = tracking.track(Chunk(lines[:-1], lines[-1:], []), recoverer.cast)
    assert [x[1:] for x in alone] == [x[1:] for x in whole if x.line == len(lines) - 1]


@given(st.lists(st.sampled_from([*LINES, "姐姐说不知道", "他挠了挠头", "“走吧”"]), max_size=8))
def test_shifted_probabilities_still_add_up(cast, lines):
    slots = Recoverer.load("scripted", cast=cast).score(Chunk([], list(map(Segment, lines)), []))
    assert slots.probabilities.sum(1) == pytest.approx(1, abs=1e-5)
    assert (slots.probabilities >= -1e-6).all()


def tagged(folder, name, *options):
    """With a recoverer that backs 我 before every character, but never enough to insert it."""
    command = ["recover", CASES / name, "--model", "scripted-everywhere", *options]
    return output_of(folder, *command, "--output-format", "tagged")


def test_one_woman_is_the_subject_of_every_line(tmp_path):
    lines = tagged(tmp_path, "one-woman.zh", "--cast", CASES / "one-woman.cast").split()
    assert all(line.startswith("<她>") for line in lines[1:]) and len(lines) == 11
    assert set(re.findall("<(.*?)>", "".join(lines))) == {"她"}


def test_third_persons(tmp_path):
    assert "<她>明天不来了" in tagged(tmp_path, "sister.srt")
    lines = tagged(tmp_path, "third-person.zh").split()
    assert lines[1:9:2] == [
        "<她>说<她>很想我。",
        "<她>摘下了自己的帽子。",
        "<她>不想吃东西。",
        "<他>说<他>很累。",
    ]
    assert lines[8].startswith("小王推开门。<他>想了想")


def test_nothing_goes_inside_a_repeated_verb():
    recoverer = Recoverer(scripted.Everywhere(), threshold=0.01)
    (result,) = recoverer.recover(["又挠了挠头，看了看书"])
    assert [pronoun.offset for pronoun in result.pronouns] == [0, 1, 5, 6, 10]
