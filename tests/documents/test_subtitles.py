"""Subtitles and lyrics as fans, editors and speech recognisers write them."""

import re

import pytest
import samples
from helpers import needs
from user_files import case


def srt(*texts):
    return "".join(
        f"{n}\n00:00:{3 * n:02},000 --> 00:00:{3 * n:02},900\n{text}\n\n"
        for n, text in enumerate(texts, 1)
    )


def vtt(*texts):
    return "WEBVTT\n\n" + srt(*texts).replace(",000", ".000").replace(",900", ".900")


def ass(*events):
    """Each is a text, or a second, a style and a text."""
    events = [x if isinstance(x, tuple) else (3 * n, "A", x) for n, x in enumerate(events)]
    return "[Events]\n" + "".join(
        f"Dialogue: 0,0:00:{at:02}.00,0:00:{at:02}.90,{style},,0,0,0,,{text}\n"
        for at, style, text in events
    )


@pytest.mark.parametrize(
    ("write", "chinese", "english", "expected"),
    [
        (ass, r"{\p1}m 0 0 l 9 9{\p0}禁止停车", "No parking", r"{\p1}m 0 0 l 9 9{\p0}No parking"),
        (ass, r"停{\p2}m 0 0{\c&HFF&}l 1 1", "Stop", r"Stop{\p2}m 0 0{\c&HFF&}l 1 1"),
        (ass, r"{\k2}我{\k3}爱{\k4}你", "I love you", r"{\k2}I {\k3}love {\k4}you"),
        (ass, r"在哪儿\h快回来", "Where? Come back", r"Where?\hCome back"),
        (ass, r"张\h三", "Zhang", r"\hZhang"),
        (ass, r"\{笑\}好", "{laughs} Good", r"\{laughs\} Good"),
        (ass, r"{\an8}走吧\N来不及了", "Go, it's late", r"{\an8}Go,\Nit's late"),
        (srt, "<i>走吧</i>\n<i>来不及了</i>", "Go, it's late", "<i>Go,</i>\n<i>it's late</i>"),
        (srt, "走吧<br>来不及了", "Go, it's late", "Go,<br>it's late"),
        (
            srt,
            "我<u>不</u>知道他在哪里",
            "I don't know where he is",
            "I <u>don't</u> know where he is",
        ),
        (srt, "{Y:i}走吧", "Go", "{Y:i}Go"),
        (srt, "写&lt;i&gt;", "Write <i>", "Write &lt;i&gt;"),
        (srt, "写", r"<i> {\an8} x<y & z", "&lt;i> {/an8} x<y & z"),
        (vtt, "它&#39;好", "It's good", "It&#39;s good"),
        (vtt, "<ruby>汉<rt>hàn</ruby>字", "Han signs", "<ruby>Han<rt>hàn</ruby> signs"),
    ],
)
def test_markup_and_escapes_are_kept(files, write, chinese, english, expected):
    assert files.translate("a", write(chinese), english) == write(expected)
    assert not re.search(r"\\|m 0|hàn|&#|Y:", "".join(files.heard("a", write(chinese))))


@pytest.mark.parametrize(
    "times", ["-00:00:01,000 --> 00:00:02,000", "00:00:-1,-50 --> 00:00:02,000"]
)
def test_negative_times(files, times):
    assert files.translate("a", f"1\n{times}\n好\n", "Good") == f"1\n{times}\nGood\n"


def test_a_recogniser_s_spaces_are_not_read(files):
    plain = "我不知道他在哪里"
    assert files.heard("a.srt", case("spaced.srt")) == [plain, plain, "这件衣服250块", plain]
    words = ["我 不 知道 他 在 哪里", "明天 去 看 New York 吧", "你 好"]
    assert files.heard("a", srt(*words)) == [plain, "明天去看New York吧", "你好"]
    clauses = ["太晚了 回家吧", "不 不 不", "三 二 一", "好的 我马上就来"]
    assert files.heard("a", srt(*clauses)) == clauses


def test_japanese_is_left_and_counted(files, caplog):
    text = case("two-languages.ass")
    assert files.translate("a.ass", text, "No") == re.sub("今天不去学校了|车来了", "No", text)
    assert "2 in Japanese" in caplog.text


def test_kanji_alone_go_by_the_lines_like_them(files):
    pairs = [("行きません", "不去"), ("了解", "明白"), ("電車が来た", "车来了")]
    events = [
        (n, style, x) for n, pair in enumerate(pairs) for style, x in zip("JC", pair, strict=True)
    ]
    for text in (ass(*events), srt(*map("\n".join, pairs))):
        assert files.heard("a", text) == ["不去", "明白", "车来了"]
    chinese = ["我の日记", "她说了一句ありがとう就走了"]
    assert files.heard("a", srt(*chinese)) == chinese


def test_a_cue_that_has_its_english_gets_no_more(files, caplog):
    text = case("bilingual.srt")
    both = files.translate("a.srt", text, "I saw her.", "--bilingual")
    assert both == text.replace("姐姐\n", "姐姐\nI saw her.\n")
    assert "2 already with English" in caplog.text
    assert files.translate("a.srt", both, "Again.", "--bilingual") == both
    assert files.translate("a.srt", both, "Again.") == re.sub(".*[\u4e00-\u9fff].*\n", "", both)
    assert files.heard("a.srt", both, language="english") == [
        "Where are you?",
        "No idea.",
        "I saw her.",
    ]


def test_english_in_a_style_of_its_own(files):
    text = ass((1, "CN", "你好"), (5, "CN", "走吧"), (1, "EN", "Hello"), (5, "EN", "Go"))
    assert files.translate("a", text, "Again", "--bilingual") == text


@pytest.mark.parametrize("cue", ["我住在\nNew York", "- 走吗？\n- Yes, I am.", "你好\nnǐ hǎo."])
def test_other_latin_lines_are_no_translation(files, cue):
    assert "Made" in files.translate("a", srt(cue), "Made", "--bilingual")


@pytest.mark.parametrize(
    ("write", "chinese", "expected"),
    [
        (srt, "<i>好</i>", "<i>好</i>\n<i>Good</i>"),
        (srt, r"{\an8}<b>好</b>", "{\\an8}<b>好</b>\n<b>Good</b>"),
        (srt, "<i>- 好</i>\n- 行", "<i>- 好</i>\n- 行\n<i>- Good</i>\n- Good"),
        (ass, r"{\pos(1,2)\i1}好{\i0}", r"{\pos(1,2)\i1}好{\i0}\N{\i1}Good{\i0}"),
        (ass, r"{\p1}m 0 0{\p0}{\k9}好", r"{\p1}m 0 0{\p0}{\k9}好\NGood"),
    ],
)
def test_both_languages_have_the_style(files, write, chinese, expected):
    assert files.translate("a", write(chinese), "Good", "--bilingual") == write(expected)


def test_jsonl_has_an_object_for_each_utterance(files):
    texts = [record["text"] for record in files.records("a.srt", samples.SRT)]
    assert texts == ["不知道", "确定吗？", "走吧", "如果明天下雨，", "就不去了", "太晚了 回家吧"]
    records = files.records("a", srt("如果下雨，", "不知道").replace("06,", "04,"))
    assert [record["recovered"] for record in records] == ["如果下雨，", "我不知道"]


def test_each_utterance_has_its_times(files):
    assert [x.times for x in files.spoken("a.srt", samples.SRT)][2:4] == [(3, 4), (5, 7)]


@pytest.mark.parametrize("name", ["a.lrc", "a.txt"])
def test_lyrics_keep_their_details_and_times(files, name):
    text = case("lyrics.lrc")
    assert files.translate(name, text, "La") == re.sub(r"(?<=\d\])[^\[\n]+", "La", text)
    both = files.translate(name, text, "La", "--bilingual")
    assert "[00:16.20][01:05.00]不知道该去哪里\n[00:16.20][01:05.00]La\n" in both
    assert files.translate(name, both, "Again", "--bilingual") == both


def test_lyrics_with_a_time_for_each_word(files):
    output = files.translate("a.lrc", "[00:01.00]<00:01.00>我<00:01.50>回家\n", "I go home")
    assert output == "[00:01.00]<00:01.00>I <00:01.50>go home\n"


@needs("pysubs2")
@pytest.mark.parametrize("options", [[], ["--bilingual"]])
@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "drawing.ass", "line-break.ass", "italics.srt"])
def test_another_parser_finds_the_same_cues(files, name, options):
    import pysubs2

    text = samples.FILES.get(name) or case(name)
    english = "Well,\n\n7\n00:00:09,000 --> 00:00:10,000 {\\b1}that is all"
    old, new = (
        pysubs2.SSAFile.from_string(x, name[-3:])
        for x in (text, files.translate(name, text, english, *options))
    )
    assert [(x.start, x.end, x.style) for x in new] == [(x.start, x.end, x.style) for x in old]
    assert "all" in new[-2 if name == "a.srt" else -1].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (srt(r"{\an8}<i>好</i>"), srt("{\\an8}<i>Good</i>\n<i>好</i>")),
        (ass(r"{\i1}走\N吧"), ass(r"{\i1}Good\N走\N吧")),
        ("[00:01.00]好\n", "[00:01.00]Good\n[00:01.00]好\n"),
        ("小明：好\n", "小明：Good\t好\n"),
    ],
)
def test_the_english_can_come_first(files, text, expected):
    assert files.translate("a", text, "Good", "--bilingual", "--english-first") == expected
    assert files.heard("a", expected, language="english") == ["Good"]
