"""Each file format, with stand-ins for the models so that every output can be spelt out."""

import csv
import io
import json
import re
from dataclasses import replace

import pytest
import samples
import scripted
from helpers import lines as any_line
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pronoun_mt import InputError, Pronoun
from pronoun_mt.documents.files import Reading
from pronoun_mt.documents.formats.columns import Columns
from pronoun_mt.documents.formats.layout import WIDTH
from pronoun_mt.running.engine import Models, Result
from pronoun_mt.running.job import Job, run_file
from pronoun_mt.text.segment import has_chinese


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")

    def saved(name, text, encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return folder / name

    return saved


def process(path, stream, translate=False, reading=None, **settings):
    models = Models(translator=scripted.Translator() if translate else None)
    job, output = Job(models, reading or Reading(), **settings), path.with_name("output")
    run_file(job, path, output, lambda chunks: (list(stream(chunk.lines)) for chunk in chunks))
    return output.read_bytes().decode()


def untouched(segments):
    return map(Result, segments)


def inserting(segments):
    """我 at the start of everything Chinese."""
    for line in segments:
        yield Result(replace(line, pronouns=(Pronoun(0, "我"),) * has_chinese(line.text)))


def saying(english):
    return lambda segments: (
        Result(x, english if has_chinese(x.text) else x.text) for x in segments
    )


def seen(path, **settings):
    found = []
    process(path, lambda segments: (found.append(x) or Result(x) for x in segments), **settings)
    return found


def spoken(path, **settings):
    return [(line.speaker, line.text) for line in seen(path, **settings)]


TALK = [("小明", "吃饭了吗？"), ("小红", "不知道"), ("小红", "再说吧")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "a.srt",
            [
                (None, x)
                for x in (
                    "不知道",
                    "确定吗？",
                    "走吧",
                    "如果明天下雨，就不去了",
                    "太晚了 回家吧",
                )
            ],
        ),
        ("a.vtt", [("小明", "不知道"), (None, "盐&糖")]),
        ("a.ass", [("小明", "走吧 来不及了"), ("小红", "不知道,真的")]),
        ("chat.txt", [TALK[0], ("小红", "不知道 😀"), ("小明", "看看 https://example.org/a?b=1")]),
        ("export.txt", TALK),
        ("a.jsonl", TALK),
        ("a.csv", TALK),
        ("a.tsv", TALK[:2]),
        ("segmented.txt", [(None, "吃饭了吗？"), (None, "不知道去哪儿")]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_models_see_only_speech_and_speakers(save, name, expected, encoding, ending):
    text = samples.FILES[name].replace("\n", ending)
    assert spoken(save(name, text, encoding)) == expected
    assert spoken(save("no-suffix", text, encoding)) == expected
    assert process(save(name, text, encoding), untouched).removeprefix("\ufeff") == text


@pytest.mark.parametrize("name", samples.FILES)
def test_tagged_output_reads_back_as_the_same_pronouns(save, name):
    path = save(name, samples.FILES[name])
    expected = [result.segment for result in inserting(seen(path))]
    tagged = save(name, process(path, inserting, output_format="tagged"))
    assert seen(tagged, reviewed=True) == expected
    assert "<我>" not in process(tagged, saying("Yes."), True, reviewed=True)


def test_subrip_in_english(save):
    assert process(save("a.srt", samples.SRT), saying("If it rains, we stay."), True) == re.sub(
        "不知道|确定吗？|走吧", "If it rains, we stay.", samples.SRT
    ).replace("如果明天下雨，", "If it rains,").replace("就不去了", "we stay.").replace(
        "太晚了\n\n回家吧", "If it rains,\n\nwe stay."
    )


def test_ass_keeps_its_overrides_and_comments(save):
    path = save("a.ass", samples.ASS)
    assert "{\\an8\\i1}我走吧\\N来不及了" in process(path, inserting)
    assert process(path, saying("Go {now} please"), True) == samples.ASS.replace(
        "走吧\\N来不及了", "Go\\N(now) please"
    ).replace("不知道,{\\b1}真的", "Go (now) {\\b1}please")
    assert "{\\an8\\i1}走吧\\N来不及了\\NGo.\n" in process(
        path, saying("Go."), True, bilingual=True
    )


def test_english_cannot_pose_as_webvtt_markup(save):
    assert "<v 小明>a &lt;b&gt; --&gt; c</v>" in process(
        save("a.vtt", samples.VTT), saying("a <b> --> c"), True
    )


def test_long_english_is_wrapped_evenly(save):
    english = "This sentence is far too long to stay on one line of a subtitle."
    output = process(
        save("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\n好\r\n"), saying(english), True
    )
    first, second = output.split("\r\n")[2:4]
    assert (
        f"{first} {second}" == english and abs(len(first) - len(second)) < 8 < len(first) <= WIDTH
    )


def test_a_chat_keeps_its_names(save):
    assert (
        process(save("c", samples.CHAT), saying("Hi."), True) == "小明：Hi.\n小红: Hi.\n小明：Hi.\n"
    )


@pytest.mark.parametrize(
    "text", ["他说：走吧\n她问道：去哪儿\n", "明天8:30见\n好\n", "看 https://example.org\n"]
)
def test_a_colon_does_not_make_a_chat(save, text):
    assert spoken(save("text", text)) == [(None, line) for line in text.splitlines()]


def test_other_fields_pass_through(save):
    path = save("a.jsonl", samples.JSONL)
    assert process(path, saying('"Hi"'), True) == re.sub(
        "吃饭了吗？|不知道|再说吧", r'\\"Hi\\"', samples.JSONL
    )
    record = json.loads(process(path, inserting, output_format="jsonl").splitlines()[1])
    assert record["x"] == {"content": "别动"} and record["recovered"] == "我不知道\n我再说吧"
    table = process(save("a.csv", samples.CSV), saying('Well, "yes"'), True, bilingual=True)
    assert next(csv.DictReader(io.StringIO(table))) == {
        "id": "1",
        "Speaker": "小明",
        "Text": "吃饭了吗？",
        "note": "别,动",
        "translation": 'Well, "yes"',
    }


def test_columns_can_be_named(save):
    path = save("a.csv", "聊天记录\n\nwho;said;room\n甲;好;1\n;;\n乙;行;2\n")
    reading = Reading(columns=Columns("Said", "who", "room"))
    assert spoken(path, reading=reading) == [(None, ""), ("甲", "好"), (None, ""), ("乙", "行")]


def test_segmented_text_stays_segmented(save):
    assert (
        process(save("s", samples.SEGMENTED), inserting)
        == "我 吃 饭 了 吗 ？\n我 不 知道 去 哪儿\n"
    )


def test_where_context_ends(save):
    def texts(**settings):
        return "|".join(line.text for line in seen(path, **settings)).strip("|")

    path = save("t", "一\n二\n\n三\n")
    assert texts() == "一|二||三"
    assert texts(reading=Reading("prose")) == "一|二|三"
    assert texts(context=False).startswith("一||二")
    assert texts(reading=Reading(doc_ids=save("ids", "a\nb\nb\nb\n"))) == "一||二||三"
    with pytest.raises(InputError, match=r"has 4 lines and .*ids has 1"):
        texts(reading=Reading(doc_ids=save("ids", "a\n")))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.srt", "只是文字\n", "line 1: there are no cues"),
        ("a.srt", "1\n00:00:01,000 --> soon\n好\n", "line 2: can't read these times"),
        ("a.ass", "[Events]\nDialogue: 0,1\n", "line 2: a Dialogue needs 10 fields"),
        ("a.csv", "a,b\n1,好\n", 'no "text" column among: a, b'),
        ("a.csv", 'text,id\n"好,1\n', "line 2: a field opens"),
        ("a.csv", "text,id\n好,啊,1\n", r"line 2: 3 field\(s\)"),
        ("a.jsonl", '{"text": "好"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": 3}\n', "must be a string"),
        (
            "a.jsonl",
            '{"text": "好", "x": ' + "[" * 5000 + "]" * 5000 + "}",
            "line 1: nested more than 100",
        ),
        ("a.txt", "好\n" + "好" * 200_000, "line 2: longer than 100,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(save, name, text, cause):
    with pytest.raises(InputError, match=cause):
        seen(save(name, text))


MARKUP = ["<i>", "</i>", "{\\an8}", '<font color="#fff">', "- ", "\\N", "&amp;"]
cue_text = st.lists(
    st.one_of(any_line.map(lambda x: x[:9]), st.sampled_from(MARKUP)), max_size=6
).map("".join)
rows = st.lists(st.tuples(st.sampled_from(["小明", "Ann"]), cue_text), min_size=1, max_size=6)


def as_csv(rows, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("speaker", "text"), *rows])
    return stream.getvalue()


WRITERS = {
    "text": lambda rows: "\n".join(text for _, text in rows),
    "prose": lambda rows: "\n\n".join(text for _, text in rows),
    "segmented": lambda rows: "\n".join(" ".join(text) for _, text in rows),
    "chat": lambda rows: "".join(f"{name}：{text}\r\n" for name, text in rows),
    "srt": lambda rows: "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{x}\n\n" for n, (_, x) in enumerate(rows)
    ),
    "vtt": lambda rows: (
        "WEBVTT\n"
        + "".join(
            f"\n00:0{n}.000 --> 00:0{n}.900 line:0\n<v {who}>{x}\n"
            for n, (who, x) in enumerate(rows)
        )
    ),
    "ass": lambda rows: (
        "[Events]\n"
        + "".join(
            f"Dialogue: 0,0:00:0{n}.00,0:00:0{n}.90,A,{who},0,0,0,,{x}\n"
            for n, (who, x) in enumerate(rows)
        )
    ),
    "jsonl": lambda rows: "".join(
        json.dumps({"speaker": who, "text": x}, ensure_ascii=who == "Ann") + "\n" for who, x in rows
    ),
    "csv": lambda rows: as_csv(rows, ","),
    "tsv": lambda rows: as_csv(rows, "\t"),
}


@pytest.mark.parametrize("name", WRITERS)
@given(rows)
@settings(max_examples=40)
def test_recovery_only_inserts(save, name, rows):
    text, reading = WRITERS[name](rows), Reading(name, "utf-8")
    assume("\n" in text or "\r" not in text)  # lines that end in CR alone are refused
    path = save("generated", text)
    assert process(path, untouched, reading=reading) == text
    tagged = process(path, inserting, reading=reading, output_format="tagged")
    if name == "segmented":
        assert tagged.replace("<我>", "").split() == text.split()
    else:
        assert re.sub("<我>(?:_UN)?", "", tagged) == re.sub("<我>(?:_UN)?", "", text)


@pytest.mark.parametrize(
    ("name", "fixed"),
    [
        ("srt", r"\d\n.*-->.*|</?i>|<font.*?>|\{\\an8\}"),
        ("vtt", r"WEBVTT|.*-->.*|</?i>|<font.*?>|<v .*?>"),
        ("ass", r"Dialogue: .*?,0,0,0,,|\{\\an8\}"),
    ],
)
@given(rows, st.integers(0, 30))
@settings(max_examples=40)
def test_translation_never_changes_timing_or_markup(save, name, fixed, rows, words):
    text = WRITERS[name](rows)
    reading = Reading(name, "utf-8")
    output = process(save("generated", text), saying("word " * words), True, reading)
    assert re.findall(fixed, output) == re.findall(fixed, text)
    assert not has_chinese(re.sub(fixed, "", output))
