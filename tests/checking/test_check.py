"""`check`, on files as people have them."""

import json

import pytest
from helpers import SCRIPTED, invoke, output_of, refusal, run, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.documents.timing import group_by_time

STORY = [
    ("我今天买了一辆新车", "I bought a new car today."),
    ("医院离学校很远", "The hospital is far from the school."),
    ("电话在厨房的桌子上", "The phone is on the kitchen table."),
    ("明天早上有一个会议", "There is a meeting tomorrow morning."),
    ("警察找到了钥匙", "The police found the keys."),
    ("这个故事很有趣", "This story is very interesting."),
    ("律师需要更多时间", "The lawyer needs more time."),
    ("咖啡和音乐都很完美", "The coffee and the music are perfect."),
]


def srt(path, cues):
    def stamp(seconds):
        return f"00:{int(seconds) // 60:02}:{seconds % 60:06.3f}".replace(".", ",")

    numbered = enumerate(cues, 1)
    return write(
        path, (f"{n}\n{stamp(a)} --> {stamp(b)}\n{text}\n" for n, (a, b, text) in numbered)
    )


def records(folder, *arguments):
    jsonl = output_of(folder, "check", *arguments, *SCRIPTED, "--output-format", "jsonl")
    return list(map(json.loads, jsonl.splitlines()))


def changes(record):
    return [(finding["old"], finding["new"]) for finding in record["findings"]]


@pytest.fixture
def pair(tmp_path):
    def files(chinese, english):
        return write(tmp_path / "a.zh", chinese), write(tmp_path / "a.en", english)

    return files


def test_jsonl_has_an_object_for_each_line(tmp_path, pair):
    files = pair(["她不来了", "", "好的"], ["He isn't coming.", "", "Fine."])
    first, blank, last = records(tmp_path, *files)
    assert first["findings"][0].pop("probability") > 0.9
    finding = {"kind": "pronoun", "offset": 0, "old": "He", "new": "She", "sure": True}
    assert first == {
        "text": "她不来了",
        "translation": "He isn't coming.",
        "findings": [finding | {"reason": "the Chinese has 她"}],
    }
    assert blank == {"text": "", "translation": "", "findings": []}
    assert last["findings"] == []


def test_fix_mends_person_gender_and_number_with_their_verbs(tmp_path, pair):
    chinese, wrong, right = zip(
        ("他们是我的朋友", "He is my friend.", "They are my friend."),
        ("你喜欢这本书吗？", "Does he like this book?", "Do you like this book?"),
        ("我把她的钥匙丢了", "I lost his keys.", "I lost her keys."),
        ("我們明天見她", "We'll see him tomorrow.", "We'll see her tomorrow."),
        ("她伤到自己了，对吧？", "He hurt himself, didn't he?", "She hurt herself, didn't she?"),
        (
            "房子卖了350万元",
            "The house sold for 350,000 yuan.",
            "The house sold for 3.5 million yuan.",
        ),
        strict=True,
    )
    assert output_of(tmp_path, "check", *pair(chinese, wrong), *SCRIPTED, "--fix").splitlines() == [
        *right
    ]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("他被我打了", "I hit him."),
        ("有人骗了她", "She was cheated."),
        ("人不能总是想着过去", "You can't always think about the past."),
        ("她说她不来了", 'She said, "I\'m not coming."'),
        ("她说：“我不来了。”", "She said she wasn't coming."),
        ("他不喜欢她", "Tom doesn't like her."),
        ("如果有人打电话，让他留言", "If anyone calls, ask them to leave a message."),
        ("我被录取了！", "They hired me!"),
        ("它们可以说是这里的灵魂", "You could say that they are its soul."),
        ("我家的狗不见了", "Our dog is missing."),
        ("我们走吧", "Let's go."),
        ("他去了美国", "He went to the US."),
    ],
)
def test_a_free_translation_is_no_error(tmp_path, pair, chinese, english):
    assert changes(records(tmp_path, *pair([chinese], [english]))[0]) == []


def test_a_tag_a_recovered_pronoun_and_the_cast_are_grounds_too(tmp_path, pair):
    cast = write(tmp_path / "cast.csv", ["李娜,f,Li Na"])
    chinese = ["<她>已经回家了", "", "妈妈在哪儿", "是个好人", "", "李娜说太累了，想回家"]
    english = ["He has gone home.", "", "Where's Mum?", "He is a good person.", ""]
    english.append("Li Na said he was too tired, and wanted to go home.")
    found = [
        x for r in records(tmp_path, *pair(chinese, english), "--cast", cast) for x in r["findings"]
    ]
    assert [(x["new"], x["reason"]) for x in found] == [
        ("She", "a reviewer's tag gives 她"),
        ("She", "the Chinese leaves out a pronoun, most likely 她"),
        ("she", "the cast has 李娜 as a woman"),
    ]


def test_two_people_who_have_changed_places_are_both_found(tmp_path, pair):
    files = pair(["他爱她"], ["She loves him."])
    assert changes(records(tmp_path, *files)[0]) == [("She", "He"), ("him", "her")]


def test_numbers_names_and_terms(tmp_path, pair):
    cast = write(tmp_path / "cast.csv", ["林小雨,f,Lin Xiaoyu", "青云宗,,Azure Cloud Sect"])
    chinese, english, expected = zip(
        ("房间是305号", "It's room 350.", [("number", "350", "305")]),
        ("林小雨来了", "Lin Xiao Yu is here.", [("name", "Lin Xiao Yu", "Lin Xiaoyu")]),
        ("林小雨来了", "She is here.", []),
        ("林小雨来了", "Xiaoyu is here.", []),
        ("这是青云宗", "This is Qingyun.", [("name", "Qingyun", "Azure Cloud Sect")]),
        ("林小雨来了", "Rainie is here.", [("name", "Rainie", "Lin Xiaoyu")]),
        ("我们有25个学生", "We have students.", [("number", "", "25")]),
        ("王建国来了", "James is here.", []),
        strict=True,
    )
    found = records(tmp_path, *pair(chinese, english), "--cast", cast)
    assert [[(x["kind"], x["old"], x["new"]) for x in r["findings"]] for r in found] == [*expected]


def test_the_terminal_shows_the_place_both_texts_and_no_control_characters(pair):
    chinese, english = pair(["好", "她不来了"], ["OK " * 200, "He isn't coming.\x1b]0;x\x07"])
    result = run("check", chinese, english, *SCRIPTED, "--strict", check=False)
    first, *texts = result.stdout.splitlines()
    assert first.startswith(f"{english}:2: pronoun: He → She: the Chinese has 她 (")
    assert texts == ["    她不来了", "    [He] isn't coming.\ufffd]0;x\ufffd"]
    assert (result.returncode, result.stderr) == (1, "Found 1 pronoun. --fix would mend 1.\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fix_in_place_leaves_every_other_byte(tmp_path, encoding):
    chinese = srt(tmp_path / "zh.srt", [(1, 3, "他们不在咖啡馆"), (4, 6, "好的")])
    cues = "7\r\n00:00:01,000 --> 00:00:03,000 X1:4\r\n<i>{}</i>  {}n’t at\r\nthe café.\r\n\r\n\r\n"
    cues += "8\r\n00:00:04,000 --> 00:00:06,000\r\nVoilà — that’s “fine”. "
    english = tmp_path / "en.srt"
    english.write_bytes(cues.format("He", "is").encode(encoding))
    result = invoke("check", chinese, english, *SCRIPTED, "--fix", "--strict", "-o", english)
    assert result.exit_code == 0
    assert english.read_bytes() == cues.format("They", "are").encode(encoding)


def test_cues_that_are_cut_differently_are_paired_by_time(tmp_path):
    chinese = [
        (1, 5, "下雨了 她不来了"),
        (6, 7, "我知道"),
        (7, 9, "他很忙"),
        (20, 22, "- 你好\n- 我走了"),
    ]
    english = [
        (1.1, 2.5, "It's raining."),
        (2.6, 5.2, "He isn't coming."),
        (6, 9, "I know she is busy."),
    ]
    english += [(12, 14, "[music]"), (20, 22, "- Hello.\n- I'm leaving.")]
    files = srt(tmp_path / "zh.srt", chinese), srt(tmp_path / "en.srt", english)
    assert [(x["translation"], changes(x)) for x in records(tmp_path, *files)] == [
        ("It's raining. He isn't coming.", [("He", "She")]),
        ("I know she is busy.", []),
        ("I know she is busy.", [("she", "he")]),
        ("Hello.", []),
        ("I'm leaving.", []),
    ]
    assert "en.srt:7: pronoun: He" in output_of(tmp_path, "check", *files, *SCRIPTED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n她不来了\n{} isn't coming.\n"),
        ("a.txt", "她不来了\t{} isn't coming.\n"),
        ("a.txt", "{} isn't coming.\t她不来了\n"),
        ("a.txt", "她不来了\n{} isn't coming.\n\n好的\nFine.\n"),
        ("a.txt", "小王：她不来了\t{} isn't coming.\n小李：好的\tFine.\n"),
        ("a.csv", 'id,text,Translation\n1,她不来了,"{} isn\'t coming, ""Tom""."\n'),
        ("a.csv", "Chinese,English\n她不来了,{} isn't coming.\n"),
        ("a.jsonl", '{{"text": "她不来了", "translation": "{} isn\\u2019t coming."}}\n'),
    ],
)
def test_one_bilingual_file(tmp_path, name, content):
    path = tmp_path / name
    path.write_text(content.format("He"), "utf-8")
    assert records(tmp_path, path)[0]["text"] == "她不来了"
    assert output_of(tmp_path, "check", path, *SCRIPTED, "--fix") == content.format("She")


@pytest.mark.parametrize(
    ("suffix", "chinese", "english"),
    [
        (".txt", "小王：好的\n小李：她不来了\n", "Wang: Fine.\nLi: {} isn't coming.\n"),
        (".txt", "好的\n\n\n她不来了\n", "Fine.\n{} isn't coming.\n\n"),
        (".csv", "id,text\n1,好的\n2,她不来了\n", "id,text\n1,\n2,{} isn't coming.\n"),
    ],
)
def test_two_files_of_another_format(tmp_path, suffix, chinese, english):
    files = write(tmp_path / f"zh{suffix}", [chinese]), tmp_path / f"en{suffix}"
    files[1].write_text(english.format("He"))
    assert output_of(tmp_path, "check", *files, *SCRIPTED, "--fix") == english.format("She")


def test_files_that_cannot_be_paired(tmp_path, pair):
    chinese, english = zip(*STORY, strict=True)
    assert "give the Chinese file first" in refusal("check", *pair(english, chinese))
    assert "has 8 utterances and" in refusal("check", *pair(chinese, english[1:]))
    assert "has no English" in refusal("check", *pair(chinese, chinese))
    assert "give its translation too" in refusal("check", tmp_path / "a.zh")
    assert "is empty" in refusal("check", *pair([], english))
    slipped = pair(chinese, ["Hello.", *english[:-1]])
    assert "1 utterance(s) too late" in refusal("check", *slipped)

    def timed(name, texts, start):
        return srt(
            tmp_path / name, [(start + 3 * i, start + 3 * i + 2, x) for i, x in enumerate(texts)]
        )

    source = timed("zh.srt", chinese, 10)
    assert "don't match" in refusal("check", source, timed("en.srt", english, 100))
    assert "times are shifted" in refusal("check", source, timed("en.srt", english, 7))
    assert "give the Chinese file first" in refusal("check", tmp_path / "en.srt", source)


def test_an_output_that_is_an_input_or_cannot_be_written(tmp_path, pair):
    files = pair(["她不来了"], ["He isn't coming."])
    assert invoke("check", *files, "-o", files[1]).exit_code == 2
    assert invoke("check", *files, "--fix", "-o", files[0]).exit_code == 2
    assert "no folder" in refusal("check", *files, "--model", "none", "-o", tmp_path / "a/b")


def test_a_line_too_long_to_align_is_named_and_the_rest_is_checked(tmp_path, pair, caplog):
    found = records(tmp_path, *pair(["她来了。" * 600, "她来了"], ["He came. " * 600, "He came."]))
    assert list(map(changes, found)) == [[], [("He", "She")]]
    assert "a.zh:1: not checked" in caplog.text


cues = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8)).map(lambda x: (x[0], sum(x))))


@given(cues, cues)
def test_no_cue_is_lost_or_used_twice(ours, theirs):
    groups = group_by_time(ours, theirs)
    assert sorted(i for own, _ in groups for i in own) == list(range(len(ours)))
    used = [j for _, other in groups for j in other]
    assert len(used) == len(set(used))
    assert group_by_time(ours, ours) == [([i], [i]) for i in range(len(ours))]
