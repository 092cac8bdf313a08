"""Numbers, names, placeholders and quotation marks survive a model, or are reported."""

import re
import shlex
import sys

import pytest
from helpers import ROOT, output_of, run, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import Pronoun, Segment
from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.candidates import choose
from pronoun_mt.translation.requests import translate_chunk
from pronoun_mt.translation.sentences import BySentence
from pronoun_mt.translation.shields.training import conceal_pair
from pronoun_mt.translation.shields.ways import FOR_BUNDLES, FOR_OTHERS

CASES = ROOT / "tests/cases"
WORDS = {"好吧": "okay.", "她问": "She asked.", "他说": "he said", "你去哪儿": "where to?"}


class Model:
    """Knows a few phrases, and copies stand-ins unless it is told to lose them."""

    piece_length = 24

    def __init__(self, loses="(?!)"):
        self.loses, self.seen = loses, []

    def translate(self, sentences):
        self.seen += (line.recovered for line in sentences)
        return [self._english(line.text) for line in sentences]

    def _english(self, text):
        text = re.sub(self.loses, "", text)
        words = re.findall("|".join([*WORDS, "[\ue000-\ue003]|QX[A-F]|[\u4e00-\u9fff]+"]), text)
        return " ".join(WORDS.get(x, "word" if "\u4e00" <= x <= "\u9fff" else x) for x in words)


def reply(line, model=None, ways=FOR_BUNDLES):
    backend = BySentence(model or Model(), ways=ways)
    return translate_chunk(Chunk([], [parse_tagged(line)], []), backend, Context(), Cast())[0]


@pytest.mark.parametrize(
    ("line", "english"),
    [
        ("“好吧。”", '"Okay."'),
        ("「好吧！」", '"Okay!"'),
        ("“你去哪儿？”她问。", '"Where to?" she asked.'),
        ("“好吧。”他说，“好吧。”", '"Okay," he said, "okay."'),
        ("他说：“好吧。好吧……”", 'He said, "Okay. Okay..."'),
        ('"好吧。"他说。', '"Okay," he said.'),
        ("“好吧。", '"Okay.'),
        ("[红楼梦]他说。", "[Word] he said."),
        ("[图片]好吧[微笑]", "[图片] Okay. [微笑]"),
        ("（他说。）", "(He said.)"),
        ("林小雨？", "Lin Xiaoyu?"),
        ("第十七章", "Chapter 17"),
        ("{player}，好吧。", "{player} okay."),
        ("\\c[2]好吧\\c[0]，他说。", "\\c[2]Okay\\c[0], he said."),
        ("他说<b>好吧</b>。\\n好吧", "He said <b>okay</b>.\\nOkay."),
        ("他说下午3点。", "He said 3 p.m. word."),
    ],
)
def test_a_line_is_put_together_again(line, english):
    assert reply(line) == (english, ())


def test_pronouns_stay_on_their_side_of_a_quotation_mark():
    reply("“<我>好吧<它>”<他>说。", model := Model())
    assert model.seen[:2] == ["我好吧它", "他说。"]


PARTS = ["好吧", "，", "。", "“好吧。”", "{a}", "%d", "\\N[2]", "<b>", "35元", "3月8日", "林小雨"]
PARTS += ["😀", "iPhone", "\ue000", "\ufff9", "\ufffa", " "]


@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from([FOR_BUNDLES, FOR_OTHERS]))
def test_a_model_that_copies_stand_ins_loses_nothing(parts, ways):
    english, warnings = reply("好吧" + "好".join(parts), ways=ways)
    assert not warnings
    for kept in ("{a}", "%d", "\\N[2]", "<b>"):
        assert english.count(kept) == parts.count(kept)
    assert english.count("35 yuan") == parts.count("35元")


def test_what_a_model_always_loses_is_put_back_with_a_warning():
    english, (warning,) = reply("他说1299元。", Model(loses="[\ue000-\ue003]元?"))
    assert english == "He said 1,299 yuan." and "left out 1,299 yuan" in warning


def test_a_currency_that_the_model_adds_is_taken_out():
    model = Model()
    model.translate = lambda sentences: ["it's $\ue000 or \ue001 dollars."]
    assert reply("要两百五十万或20元", model).english == "It's 2.5 million or 20 yuan."


def python(code):
    return shlex.join([sys.executable, "-X", "utf8", "-c", f"import re, sys\n{code}"])


# It keeps capital letters, as a real model keeps a code, and garbles all else.
GARBLER = python("for x in sys.stdin: print(*re.findall('QX[A-F]', x), 'got 9')")


@pytest.mark.parametrize("translator", [GARBLER, "zh-en"], ids=["command", "built-in"])
def test_the_cases_keep_what_they_must(translator, tmp_path):
    names = ("digits.zh", "large-numbers.zh", "placeholders.zh", "names.zh")
    lines = [line for name in names for line in (CASES / name).read_text("utf-8").split()]
    options = ["--no-recover", "--translator", translator, "--cast", CASES / "names.cast"]
    english = output_of(tmp_path, "translate", write(tmp_path / "zh", lines), *options)
    expected = (
        r"4072|839201|March 18, 2025|3:45|128.5 yuan|17|27|7|1997|117|17|November 15|Chapter 17"
        r"|3 billion yuan|50,000 yuan|2.5 million|12,000|20% off|1,299 yuan|¥459.00|20 yuan"
        r"|35,000 yuan|{player}|\N[2]|%d|\c[0]|[name]|Lin Xiaoyu|Lin Xiaoyu|Bai Xue|Gao Feng"
        r"|Azure Cloud Sect"
    )
    for line, kept in zip(english.splitlines(), expected.split("|"), strict=True):
        assert line.lower().count(kept.lower()) == 1 and "$" not in line


def test_a_loss_is_reported_with_its_file_and_line(tmp_path):
    source = write(tmp_path / "prices.zh", ["你好", "他付了1299元。"])
    command = python("for x in sys.stdin: print('He paid 129.')")
    result = run("translate", source, "--no-recover", "--translator", command)
    assert re.search(r"prices.zh, line 2: .*1,299 yuan", result.stderr)
    assert "line 1" not in result.stderr


def test_a_training_pair_is_shielded_only_where_the_english_kept_it():
    chinese, english = conceal_pair(Segment("Tom 3月8日买了17本和25支"), "Tom got 17 on March 8th.")
    assert chinese.text == "\ue000 \ue001日买了0\ue002本和25支"
    assert english == "\ue000 got \ue002 on \ue001."
    assert conceal_pair(Segment("要20元"), "It's $20.") is None


@pytest.mark.parametrize(
    ("source", "worse", "better"),
    [
        (Segment("给\ue000"), "give it", "give \ue000"),
        (Segment("给0\ue000个"), "give \ue0000", "give \ue000"),
        (Segment("好多钱"), "many dollars", "much money"),
        (Segment("好"), "room 12", "good"),
        (Segment("做不到"), "I can do it", "I can't do it"),
        (Segment("知道", (Pronoun(0, "她"),)), "I know", "she knows"),
        (Segment("我想看", (Pronoun(0, "我"),)), "I want to see", "I say I want to see"),
        (Segment("帮", (Pronoun(1, "他的"),)), "help him", "help his"),
    ],
)
def test_a_candidate_that_keeps_more_beats_a_likelier_one(source, worse, better):
    assert choose(source, [worse, better], [-0.5, -0.6]).english == better


def test_the_likeliest_candidate_may_overrule_the_recoverer():
    source = Segment("不错", (Pronoun(0, "她", 0.3),))
    assert choose(source, ["nice", "she's not bad"], [-0.5, -0.6]).english == "nice"
