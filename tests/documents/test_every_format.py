"""What holds for every format, on generated files."""

import csv
import html
import io
import json
import re

import books
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt.documents.files import Reading, open_file
from pronoun_mt.documents.formats.registry import FORMATS


def table(rows, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("speaker", "text"), *rows])
    return stream.getvalue()


def each(template, heading=""):
    return lambda rows: (
        heading
        + "".join(
            template.format(n=10 + 3 * n, who=who, text=text) for n, (who, text) in enumerate(rows)
        )
    )


def objects(rows):
    return [{"from": who, "text": text} for who, text in rows]


WRITERS = {
    "text": each("{text}\n"),
    "segmented": each("{text} 了\r\n"),
    "prose": each("　　{text}\n\n"),
    "chat": each("{who} 2025-03-08 09:{n}\n{text}\n\n"),
    "whatsapp": each("[08/03/2025, 09:{n}:00] {who}: {text}\r\n"),
    "line": each("09:{n}\t{who}\t{text}\n", "2025/03/08(Sat)\n"),
    "lrc": each("[00:{n}.50]{text}\n", "[ti:歌]\n"),
    "srt": each("{n}\r\n00:00:{n},000 --> 00:00:{n},900\r\n<i>{text}</i>\r\n\r\n"),
    "vtt": each("\n00:{n}.000 --> 00:{n}.900 line:0\n<v {who}>{text}\n", "WEBVTT\n"),
    "ass": each("Dialogue: 0,0:00:{n}.00,0:00:{n}.90,A,{who},0,0,0,,{text}\n", "[Events]\n"),
    "csv": lambda rows: table(rows, ","),
    "tsv": lambda rows: table(rows, "\t"),
    "jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in objects(rows)),
    "json": lambda rows: json.dumps(objects(rows), indent=2, ensure_ascii=False),
    "telegram": lambda rows: json.dumps({"messages": objects(rows)}, indent=1, ensure_ascii=False),
    "epub": lambda rows: books.book("".join(f"<p>{html.escape(text)}</p>\n" for _, text in rows)),
}
SIGNS = [" ", "，", "。", '"', ",", "&", "<", "😀", "\u3000", "OK", "：", "=", "\\", "𠮷", "é"]
WORDS = ["不知道", "妈妈", "走吧", "說話"]
texts = st.lists(st.sampled_from(SIGNS + WORDS), max_size=8).map(lambda x: "好" + "".join(x))
rows = st.lists(st.tuples(st.sampled_from(["小明", "Ann"]), texts), min_size=1, max_size=5)
HAZARDS = ["\n", "\r\n\r\n", "\t", "\x00", "\u2028", '"', ",", " ", "\\N", "<i>", "</p>", "&amp;"]
HAZARDS += ["{\\an8}", "{Y:i}", "00:00:01,000 --> 00:00:02,000", "[00:01.00]", "=A1", "]]>", "word"]
replies = st.lists(st.sampled_from(HAZARDS), max_size=8).map(lambda x: "".join(x) + " end")
every_format = pytest.mark.parametrize("name", FORMATS)
quickly = settings(max_examples=15)


@every_format
@given(rows)
@quickly
def test_a_translator_that_returns_its_input_changes_nothing(files, name, rows):
    text = WRITERS[name](rows)
    assert files.translate("a", text, str, "--input-format", name) == text


@every_format
@given(rows, replies)
@quickly
def test_whatever_comes_back_is_text_in_the_same_structure(files, name, rows, reply):
    def structure(content, language):
        parts = files.spoken("a", content, input_format=name, language=language)
        return [(part.segment.speaker, part.times) for part in parts], parts[-1].segment.text

    text = WRITERS[name](rows)
    output = files.translate("a", text, reply, "--input-format", name)
    (before, _), (after, english) = structure(text, "chinese"), structure(output, "english")
    assert after == before
    # Where a format has no escape for a sign, another stands in for it.
    assert re.findall(r"\w", english) == re.findall(r"\w", reply)


@every_format
def test_the_format_is_guessed(files, name):
    rows = [("小明", "妈妈 今天 来。"), ("小红", "我 不 知道。")] * 2
    rows = rows if name == "segmented" else [(who, text.replace(" ", "")) for who, text in rows]
    text = WRITERS[name](rows)
    if name == "telegram":
        text = text.replace("{", '{"type": "personal_chat",', 1)
    file = open_file(files.save("a", text), Reading())
    assert (file.format.name, file.doubt) == ("csv" if name == "tsv" else name, None)


@every_format
def test_corrections_are_kept_and_written_once(files, name):
    def file(*texts):
        content = WRITERS[name]([("小明", text) for text in texts])
        return books.members(content) if name == "epub" else content

    def recovered(output_format, *texts):
        content = WRITERS[name]([("小明", text) for text in texts])
        output = files.recover("a", content, output_format, "--input-format", name)
        if name == "jsonl":
            return "".join(json.dumps(json.loads(x)) + "\n" for x in output.splitlines())
        return books.members(output) if name == "epub" else output

    gap = " " * (name == "segmented")
    corrected = "妈妈来", f"<他們>{gap}不知道", f"好<你的>{gap}书"
    assert recovered("tagged", *corrected) == file(*corrected)
    assert recovered("tagged", "走吧", f"<它>{gap}走吧") == file(f"<我>{gap}走吧", f"<它>{gap}走吧")
    assert recovered("plain", *corrected[:2]) == file("妈妈来", f"他們{gap}不知道")


@pytest.mark.parametrize("text", ["不知道\n好，确定吗\n", "小明：不知道\n小红：好，确定吗\n"])
def test_a_correction_in_jsonl_outlives_its_old_probability(files, text):
    first = files.recover("a", text, "jsonl")
    assert files.recover("a.jsonl", first, "jsonl") == first
    corrected = first.replace('"pronoun": "我"', '"pronoun": "她"', 1)
    expected = text.replace("不知道", "她不知道").splitlines()[0]
    assert files.records("a.jsonl", corrected)[0]["recovered"] == expected
    for output_format in ("plain", "tagged"):
        again = files.recover("a.jsonl", corrected, output_format)
        assert files.records("a.jsonl", again)[0]["recovered"] == expected
    english = files.output(
        "translate", "a.jsonl", corrected, "--model", "scripted", "--translator", "scripted"
    )
    assert "She wondered" in english


def test_xml_is_not_taken_for_a_tag(files):
    assert files.recover("a", "<event>开会</event>\n") == "<event>开会</event>\n"


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("时间：明天\n地点：公园\n人物：学生\n天气：晴\n费用：免费\n", "--input-format prose"),
        ("小明：走吧\n好\n等等\n小红：不\n行\n小明：快\n对\n小红：好\n是\n", "--input-format chat"),
        ("甲,乙\n很好,不错\n一般,还行\n", "--input-format csv"),
        ("字幕\n由某人\n制作\n1\n00:00:01,000 --> 00:00:02,000\n好\n", "--input-format srt"),
        ("<?xml version='1.0'?>\n<p>你好</p>\n", "--input-format text"),
        ("text,review\n好,这家店的菜非常好吃\n", "--text-column"),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(files, caplog, text, option):
    files.recover("a", text)
    (message,) = caplog.messages
    assert option in message
    caplog.clear()
    files.recover(
        "a",
        text,
        "plain",
        *(["--text-column", "text"] if "column" in option else ["--input-format", "text"]),
    )
    assert not caplog.text


def test_japanese_is_left_in_text_and_tables_too(files):
    assert files.translate("a", "車が来た\n车来了\n", "Car") == "車が来た\nCar\n"
    assert (
        files.translate("a.csv", 'text\n"車が来た\n车来了"\n', "Car") == 'text\n"車が来た\nCar"\n'
    )
