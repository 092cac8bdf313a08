from helpers import invoke, output_of, run, write

from pronoun_mt.cast.reading import read_cast

STORY = [
    "林小雨推开门，她很累。",
    "高峰说他不来了。",
    "林小雨看着高峰。",
    "高峰皱眉，他没有说话。",
    "叶凡走了。",
    "黄先生在吗？",
    "我很高兴，姐姐说她也是。",
    "周明笑了，她没有。",
    "周明走了，他累了。",
]


def test_a_draft_has_names_genders_pinyin_and_counts(tmp_path):
    assert output_of(tmp_path, "cast", write(tmp_path / "story", STORY)).splitlines() == [
        "name,gender,english,count",
        "高峰,m,Gao Feng,3",
        "周明,,Zhou Ming,2",
        "林小雨,f,Lin Xiaoyu,2",
        "叶凡,,Ye Fan,1",
        "黄先生,m,Mr. Huang,1",
    ]


def test_a_draft_of_several_files_is_a_cast(tmp_path):
    (tmp_path / "season").mkdir()
    write(tmp_path / "season/1.txt", ["娜娜：<我>到了", "=cmd：好", "Ann：林小雨呢"])
    story = write(tmp_path / "story", STORY[:1])
    assert invoke("cast", tmp_path / "season", story, "-o", tmp_path / "cast.csv").exit_code == 0
    assert [entry[:3] for entry in read_cast(tmp_path / "cast.csv").entries] == [
        ("林小雨", "她", "Lin Xiaoyu"),
        ("Ann", None, None),
        ("娜娜", None, "Nana"),
    ]


def test_a_speaker_s_role_is_no_name(tmp_path):
    speakers = "妈妈 司机 旁白 路人甲 客户A 面试官 王老师 悟空".split()
    chat = write(tmp_path / "chat", [f"{speaker}：好的" for speaker in speakers * 2])
    rows = output_of(tmp_path, "cast", chat).splitlines()[1:]
    assert [row.partition(",")[0] for row in rows] == ["悟空", "王老师"]


def test_everyday_words_that_sound_foreign_are_no_names(tmp_path):
    lines = ["谢谢，卡洛斯。", "拜托，多谢。", "那道人说：“好。”"] * 3
    rows = output_of(tmp_path, "cast", write(tmp_path / "story", lines)).splitlines()[1:]
    assert [row.partition(",")[0] for row in rows] == ["卡洛斯"]


def test_no_names_and_no_overwriting(tmp_path):
    result = run("cast", stdin="今天天气很好".encode())
    assert (result.stdout, result.stderr) == ("name,gender,english,count\n", "found no names\n")
    story = write(tmp_path / "story", STORY)
    assert invoke("cast", story, "-o", story).exit_code == 2
