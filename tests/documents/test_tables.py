"""Tables as Excel saves them, and JSON."""

import csv
import io
import json

import pytest
from helpers import BOTH_SCRIPTED, run
from user_files import case

TABLE = "说话人,内容\r\n小雨,今天去医院看妈妈了\r\n阿明,明天还要去吗\r\n"


def rows(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_excel_gets_a_bom_unless_the_table_was_plain_utf8(files, encoding):
    output = files.translate("a.csv", TABLE.encode(encoding), str)
    assert output == "\ufeff" * (encoding != "utf-8") + TABLE
    assert files.recover("a.csv", TABLE.encode(encoding), "jsonl").startswith("{")


def test_standard_output_gets_no_bom():
    output = run("translate", *BOTH_SCRIPTED, stdin=case("excel.csv").encode()).stdout
    assert rows(output)[2] == ["阿明", "xxx。\nxxx。"] and output.startswith("sender,")


@pytest.mark.parametrize("english", ["=HYPERLINK(A1)", " +1+cmd", "- Go", "@home", "\t＝A1"])
@pytest.mark.parametrize("options", [[], ["--bilingual"]])
def test_english_never_becomes_a_formula(files, english, options):
    output = files.translate("a.csv", "text\n\u3000=链接（A1）\n", english, *options)
    assert rows(output)[1][-1] == "'" + english.replace("\t", " ")


def test_a_number_stays_a_number(files):
    assert files.translate("a.csv", "text\n负五\n", "-5") == "text\n-5\n"


def test_a_tsv_cell_of_several_lines(files):
    table = 'id\ttext\tnote\r\n1\t"还没有\n在""开会"""\t"甲\t\n乙"\r\n2\t走吧\t\r\n'
    assert files.heard("a.tsv", table) == ["还没有", '在"开会"', "走吧"]
    assert rows(files.translate("a.tsv", table, "Hi"), "\t")[1] == ["1", "Hi\nHi", "甲\t\n乙"]


def test_a_tsv_that_quotes_nothing(files):
    table = 'id\ttext\n1\t"走吧\n2\t好\n3\t再见"\n4\t"不\n'
    assert files.heard("a.tsv", table) == ['"走吧', "好", '再见"', '"不']


@pytest.mark.parametrize(
    "table", [TABLE, TABLE.replace(",", "\t"), '"备\n注",内容\n,今天\n,明天\n']
)
def test_a_chinese_header_needs_no_suffix(files, table):
    assert [text[:2] for text in files.heard("no-suffix", table)] == ["今天", "明天"]


def test_a_header_that_is_not_known_is_named(files):
    assert "among: 编号, 评论. Name the right one with --text-column" in files.refusal(
        "no-suffix", "编号,评论\n1,很好\n2,不好\n"
    )


@pytest.mark.parametrize("name", ["会话ID", "會話 ＩＤ", "对话编号", "Session_Id"])
def test_the_document_column(files, name):
    output = files.recover("a.csv", f"{name},内容\n1,妈妈来了\n1,不知道\n2,不知道\n")
    assert [text for _, text in rows(output)[2:]] == ["她不知道", "我不知道"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "a.csv",
            "text,recovered\n好,是\n",
            'line 2: --output-format jsonl would overwrite your "recovered"',
        ),
        ("a.csv", "text,note,note\n好,1,2\n", 'two fields are called "note"'),
        ("a.csv", "text,,\n好,1,2\n", 'two fields are called ""'),
        ("a.jsonl", '{"text": "好", "pronouns": "she/her"}', 'your "pronouns"'),
        ("a.jsonl", '{"text": "好", "pronouns": ["she"]}', 'your "pronouns"'),
        ("a.jsonl", '{"text": "好", "undecided": true}', 'your "undecided"'),
        ("a.jsonl", '{"text": "好", "a": 1, "a": 2}', 'two fields are called "a"'),
    ],
)
def test_jsonl_output_never_loses_a_field(files, name, text, cause):
    assert cause in files.refusal(name, text, "--output-format", "jsonl")
    assert files.recover(name, text) == text


def test_a_text_field_of_the_user_s(files):
    options = "--output-format", "jsonl", "--text-column", "zh"
    assert 'your "text"' in files.refusal("a.csv", "text,zh\nGood,好\n", *options)


def test_numbers_keep_their_values(files):
    fields = '"a": 1e999, "b": [0.12345678901234567890123], "c": 1.5'
    output = files.recover("a.jsonl", f'{{{fields}, "text": "好"}}\n', "jsonl")
    assert output == f'{{{fields}, "text": "好", "recovered": "好", "pronouns": []}}\n'


def test_the_added_column_has_a_name_of_its_own(files):
    output = files.translate("a.csv", "text,Translation\n好,mine\n", "Good", "--bilingual")
    assert output == "text,Translation,translation_2\n好,mine,Good\n"
    assert files.heard("a.csv", output, language="english") == ["Good"]


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("key", [None, "data"])
def test_a_json_array(files, indent, key):
    def document(text, **more):
        array = [{"speaker": "小雨", "text": text, "x": [{"text": "别动"}], **more}] * 2
        return json.dumps({key: array} if key else array, indent=indent, ensure_ascii=False)

    assert files.translate("a.json", document("不知道"), "No") == document("No")
    both = files.translate("a.json", document("不知道"), "No", "--bilingual")
    assert both == document("不知道", translation="No")
    assert [x["recovered"] for x in files.records("a", document("不知道"))] == ["我不知道"] * 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '[\n {"text": "好"},\n {"text": "好"', "line 3: not valid JSON"),
        ("a.json", '[\n {"text": 好}\n]', "line 2: in the object that opens here"),
        ("a.json", '[\n "好",\n "行"\n]', "no array of objects"),
        ("a.json", '{\n "greeting": "好"\n}', "no array of objects"),
        ("a.jsonl", '[\n {"text": "好"}\n]', "give --input-format json"),
    ],
)
def test_json_that_cannot_be_read_is_named(files, name, text, cause):
    assert cause in files.refusal(name, text)


def test_rows_that_end_in_cr_are_not_taken_for_a_header(files):
    assert "end in CR alone" in files.refusal("a.csv", 'text,note\r好,1\r"不\n行",2\r')


def test_a_json_file_is_never_read_as_a_story(files):
    assert files.heard("a.json", '// saved today\n[\n  {"text": "好"}\n]\n') == ["好"]


def test_a_row_with_no_text_may_list_anything(files):
    text = '{"text": "好"}\n{"pronouns": [{"pronoun": "我"}]}\n'
    assert [record["text"] for record in files.records("a.jsonl", text)] == ["好", ""]


@pytest.mark.parametrize("title", ["聊天记录导出\r\n", "sep=,\r\n"])
def test_a_title_above_the_header_needs_no_suffix(files, title):
    assert [name for name, _ in files.said("no-suffix", title + TABLE)] == ["小雨", "阿明"]


def test_a_speaker_column_shows_that_it_is_a_table(files):
    assert "among: 姓名, 留言" in files.refusal("no-suffix", "姓名,留言\n小雨,在吗\n")
