import pytest
from helpers import lines
from hypothesis import given

from pronoun_mt import Segment
from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.corpus.parallel import Pair, is_plausible
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.recovery.labels.corpus import is_misaligned
from pronoun_mt.recovery.labels.projection import project
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.segmentation import BREAK, segment, utterances
from pronoun_mt.text.tagged import format_tagged


def labelled(chinese, english, links, nearby="", corpus=("好",)):
    words, tokens = segment(chinese), tokenise(english)
    pairs = (link.split("/") for link in links.split())
    sure = {tokens.index(source): words.words.index(target) for source, target in pairs}
    model = LanguageModel.estimate([segment(line).words for line in corpus], 3)
    pronouns = project(words, tokens, Alignment(sure, sure), model, [segment(nearby).words])
    return format_tagged(Segment(chinese, pronouns))


@pytest.mark.parametrize(
    ("subject", "possessive", "nearby", "pronoun"),
    [
        ("I", "my", "", "我"),
        ("You", "your", "", "你"),
        ("He", "his", "", "他"),
        ("She", "her", "", "她"),
        ("It", "its", "", "它"),
        ("We", "our", "", "我们"),
        ("You", "your", "你们好", "你们"),
        ("They", "their", "", "他们"),
        ("They", "their", "她们来了", "她们"),
        ("They", "their", "它们很饿", "它们"),
    ],
)
def test_all_ten_pronouns_and_their_possessives(subject, possessive, nearby, pronoun):
    result = labelled(
        "喜欢房间。", f"{subject} liked {possessive} room.", "liked/喜欢 room/房间", nearby
    )
    assert result == f"<{pronoun}>喜欢<{pronoun}的>房间。"


@pytest.mark.parametrize(
    ("chinese", "english", "links", "expected"),
    [
        ("我认识。", "I know her.", "know/认识", "我认识<她>。"),
        ("走吧", "Let's go.", "go/走", "<我们>走吧"),
        ("饿吗", "Are you guys hungry?", "hungry/饿", "<你们>饿吗"),
        (
            "累了 但是我高兴",
            "I'm tired but I'm happy",
            "tired/累 happy/高兴",
            "<我>累了 但是我高兴",
        ),
        ("您请坐", "You sit.", "", "您请坐"),
        ("这很难", "It is hard.", "it/这 hard/难", "这很难"),
        ("太贵 算了", "Too dear, you know, forget that.", "dear/太贵", "太贵 算了"),
    ],
)
def test_projection(chinese, english, links, expected):
    assert labelled(chinese, english, links) == expected


def test_the_language_model_chooses_between_slots():
    pair = ("明天出发", "We leave tomorrow.", "leave/出发")
    assert labelled(*pair, corpus=["明天我们出发"] * 9) == "明天<我们>出发"
    assert labelled(*pair, corpus=["我们明天出发"] * 9) == "<我们>明天出发"


@pytest.mark.parametrize(
    ("chinese", "english", "plausible"),
    [
        ("走吧", "Let's go.", True),
        ("走吧", "走吧 Let's go.", False),
        ("Let's go.", "Let's go.", False),
        ("好", "I never thought that it would come to this.", False),
        ("走吧", "", False),
    ],
)
def test_plausible_pairs(chinese, english, plausible):
    assert is_plausible(Pair(Segment(chinese), english)) == plausible


def test_a_pair_linked_only_by_punctuation_is_misaligned():
    chinese, english = ["天", BREAK, "下", "雨"], ["pass", ",", "the", "salt"]
    assert is_misaligned(chinese, english, Alignment({1: 1}, {}))
    assert not is_misaligned(chinese, english, Alignment({0: 2, 1: 1}, {}))


def test_segmentation():
    words, offsets = segment("“我爱你，其他ＡＢ  3.5 www.example.org/a 呢？”")
    assert words == ["我", "爱", "你", BREAK, "其他", "ab", BREAK, "3.5", BREAK, "呢"]
    assert offsets == [1, 2, 3, 4, 5, 7, 9, 11, 14, 33, 34]


@given(lines)
def test_slots_run_forward_through_the_line(text):
    parts = utterances(text)
    offsets = [offset for part in parts for offset in part.offsets]
    assert all(len(part.offsets) == len(part.words) + 1 for part in parts)
    assert [0, *offsets, len(text)] == sorted([0, *offsets, len(text)])
