import pytest

from pronoun_mt.cast.cast import Cast, Entry
from pronoun_mt.cast.names import find_names, pinyin_of

PEOPLE = "高兴 高峰 白雪 张伟 叶凡 小王 Al".split()
CAST = Cast((*(Entry(name, "他", None) for name in PEOPLE), Entry("青云宗", None, "Sect")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我很高兴", ""),
        ("他高兴地走了，高兴极了", ""),
        ("要提高兴趣", ""),
        ("高兴今天很高兴", "高兴"),
        ("我去找高興", "高興"),
        ("晚高峰和高峰期都堵车", ""),
        ("高峰说白雪不来了", "高峰 白雪"),
        ("一片白雪", ""),
        ("张伟大喊一声", "张伟"),
        ("一张伟大的照片", ""),
        ("叶凡是青云宗的弟子", "叶凡 青云宗"),
        ("小王在读小王子", "小王"),
        ("Alice和Al", "Al"),
    ],
)
def test_a_cast_name_matches_only_as_a_name(text, expected):
    assert [text[found.start : found.end] for found in CAST.find(text)] == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我昨天見到了林小雨。", ["Lin Xiaoyu"]),
        ("叶凡是青云宗的弟子", ["Ye Fan"]),
        ("李娜明天来", ["Li Na"]),
        ("陈静花了35元，顾言说", ["Chen Jing", "Gu Yan"]),
        ("欧阳锋看着曾国安", ["Ouyang Feng", "Zeng Guo'an"]),
        ("吕小布说老张和黄先生都在", ["Lü Xiaobu", "Lao Zhang", "Mr. Huang"]),
        ("罗伊和戴维在陈家", []),
        ("王子马上张开了这张美丽的网，谢谢", []),
    ],
)
def test_names_are_found_and_spelt_with_no_cast(text, expected):
    assert [pinyin_of(text[name.start : name.end]) for name in find_names(text)] == expected
