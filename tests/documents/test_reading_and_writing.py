import stat

import pytest
from helpers import lines, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import InputError, Pronoun, Segment
from pronoun_mt.documents.jsonl import format_jsonl, load_object, parse_segment
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.reading import MAX_LINE_LENGTH, read_lines, read_texts
from pronoun_mt.documents.writing import open_output
from pronoun_mt.text.pronouns import ABSTRACT, CONCRETE
from pronoun_mt.text.splitting import bounded_spans, sentence_spans
from pronoun_mt.text.tagged import format_tagged, parse_tagged

TEXT = ["你昨天去哪里了？", "去医院看妈妈了。", "", "明天还要去吗"]


@st.composite
def segments(draw):
    text = draw(lines)
    offsets = sorted(draw(st.lists(st.integers(0, len(text)), max_size=4)))
    labels = st.sampled_from(CONCRETE + ABSTRACT)
    return Segment(text, tuple(Pronoun(offset, draw(labels)) for offset in offsets))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "big5"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_reads_files_as_people_save_them(tmp_path, encoding, ending):
    text = (
        ["你昨天去哪裡了？", "去醫院看媽媽了。", "", "明天還要去嗎"] if encoding == "big5" else TEXT
    )
    (tmp_path / "a").write_bytes(ending.join(text).encode(encoding))
    assert list(read_texts(tmp_path / "a")) == text


def test_only_lf_and_crlf_end_a_line(tmp_path):
    (tmp_path / "a").write_bytes("甲\u2028乙\r丙\x85丁\r\n戊\n己".encode())
    assert list(read_lines(tmp_path / "a")) == [
        ("甲\u2028乙\r丙\x85丁", "\r\n"),
        ("戊", "\n"),
        ("己", ""),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("padding", ["", "a", "ab"])
def test_a_character_cut_by_the_sniffed_block_does_no_harm(tmp_path, encoding, padding):
    text = [padding, *["去医院看妈妈了" * 50] * 400]
    (tmp_path / "a").write_bytes("\n".join(text).encode(encoding))
    assert list(read_texts(tmp_path / "a")) == text


def test_chinese_after_a_long_ascii_start(tmp_path):
    text = ["hello there"] * 20_000 + TEXT
    assert list(read_texts(write(tmp_path / "a", text))) == text


def test_bad_bytes_are_reported_with_their_line(tmp_path):
    (tmp_path / "a").write_bytes("去医院看妈妈了\n".encode() * 10_000 + b"\xff\xfe\n")
    with pytest.raises(InputError, match="line 10001: not valid"):
        list(read_lines(tmp_path / "a"))


def test_an_overlong_line_is_refused(tmp_path):
    path = write(tmp_path / "a", ["好" * MAX_LINE_LENGTH, "好" * (MAX_LINE_LENGTH + 1)])
    with pytest.raises(InputError, match="line 2: longer than"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("line", "text", "pronouns"),
    [
        ("去拿<我的>_Pa伞", "去拿伞", [(2, "我的")]),
        ("<你>_S懂<它>_UN", "懂", [(0, "你"), (1, "它")]),
        ("<我>S走了", "走了", [(0, "我")]),
        ("<他>_SSam说", "Sam说", [(0, "他")]),
        ("<我>OK了", "OK了", [(0, "我")]),
        ("<他們>_S来了", "来了", [(0, "他们")]),
        ("<Previous Utterance>对", "对", [(0, "previous_utterance")]),
        ("《<诗经>选》x>10<i>", "《<诗经>选》x>10<i>", []),
    ],
)
def test_tags(line, text, pronouns):
    assert parse_tagged(line) == Segment(text, tuple(Pronoun(*p) for p in pronouns))


@given(segments())
def test_both_formats_round_trip(segment):
    assert parse_tagged(format_tagged(segment)) == segment
    assert parse_segment(load_object(format_jsonl(segment))) == segment


def test_abstract_types_are_reported_but_never_inserted():
    segment = Segment("下雨了走吧", (Pronoun(0, "pleonastic"), Pronoun(3, "我们")))
    assert segment.recovered == "下雨了我们走吧"
    assert format_tagged(segment) == "<pleonastic>下雨了<我们>走吧"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "好"', "not valid JSON"),
        ('{"words": "好"}', '"text" string'),
        ('{"text": "好", "pronouns": 3}', "must be a list"),
        ('{"text": "好", "pronouns": [{"offset": "0", "pronoun": "我"}]}', "integer"),
        ('{"text": "好", "pronouns": [{"offset": 2, "pronoun": "我"}]}', "outside the text"),
    ],
)
def test_bad_jsonl_names_the_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"a.jsonl, line 3: .*{cause}"):
        list(read_labelled(write(tmp_path / "a.jsonl", ['{"text": "好"}', "", line])))


@pytest.mark.parametrize(
    "sentences",
    [
        ["他说：“走吧。”", "好！", "真的吗？？"],
        ["真的? ", "没有"],
        ["涨了3.5倍.", "看 example.org/a?b=c 吧"],
        ["那个...不去了"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_long_sentences_are_cut_at_clauses():
    text = "今天下雨，我们不去了，明天再说吧"
    spans = bounded_spans(text, (0, len(text)), 12)
    assert [text[start:end] for start, end in spans] == ["今天下雨，我们不去了，", "明天再说吧"]


@given(lines, st.integers(1, 30))
def test_pieces_cover_the_line_and_keep_to_the_limit(text, limit):
    pieces = [
        text[a:b] for span in sentence_spans(text) for a, b in bounded_spans(text, span, limit)
    ]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= limit


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = write(tmp_path / "a", ["old"])
    with pytest.raises(KeyboardInterrupt), open_output(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert path.read_text() == "old\n"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_keeps_links_and_permissions(tmp_path):
    path = write(tmp_path / "a", ["old"])
    path.chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    with open_output(tmp_path / "link") as stream:
        stream.write("new")
    assert path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_utf8_is_still_read_after_a_long_stretch_of_ascii(tmp_path):
    from pronoun_mt.documents.reading import WESTERN, read_texts

    path = write(tmp_path / "a", ["plain words"] * 20_000 + ["été ”"])
    assert list(read_texts(path, WESTERN))[-1] == "été ”"
