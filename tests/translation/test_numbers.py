"""Chinese quantities and their English."""

import re

import cn2an
import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.translation.shields.english_numbers import read_numbers
from pronoun_mt.translation.shields.numbers import find_quantities
from pronoun_mt.translation.verification import verify


def english(text):
    return [quantity.english for quantity in find_quantities(text)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "digits.zh",
            "4072|839201|March 18, 2025|3:45 p.m.|128.5 yuan|17|27|7th|1997|117|17|November 15"
            "|Chapter 17",
        ),
        (
            "large-numbers.zh",
            "3 billion yuan|50,000 yuan|2.5 million|12,000|20% off|1,299 yuan|¥459.00|20 yuan"
            "|35,000 yuan",
        ),
    ],
)
def test_the_cases(name, expected):
    lines = (ROOT / "tests/cases" / name).read_text("utf-8").split()
    assert list(map(english, lines)) == [[x] for x in expected.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("１２３个", "123"),
        ("1万2", "12,000"),
        ("1亿2000万", "120 million"),
        ("三点五亿", "350 million"),
        ("1.2万亿美元", "1.2 trillion dollars"),
        ("123456789元", "123,456,789 yuan"),
        ("30多万人", "more than 300,000"),
        ("3到5万元", "30,000 to 50,000 yuan"),
        ("三块五", "3.5 yuan"),
        ("一千零一夜", "1,001"),
        ("百分之三十", "30%"),
        ("八五折", "15% off"),
        ("8.8折", "12% off"),
        ("二〇二五年三月", "March 2025"),
        ("晚上十二点半", "12:30 a.m."),
        ("下午14:30", "2:30 p.m."),
        ("九点一刻", "9:15"),
        ("八点见", "8 o'clock"),
        ("造成10点伤害", "10"),
        ("切3块蛋糕", "3"),
        ("138-0013-8000", "138-0013-8000"),
        ("房间是零七一", "071"),
        ("第23名", "23rd"),
        ("气温是-5度", "-5"),
        ("三个人", "three"),
        ("零下十二度", "-12"),
        ("是-3℃", "-3℃"),
        ("两三千块", "2,000 or 3,000 yuan"),
        ("几百块钱", "hundreds of yuan"),
        ("二十几个", "more than 20"),
        ("十几万元", "more than 100,000 yuan"),
        ("涨了三成", "30%"),
        ("那个五毛", "0.5 yuan"),
        ("一米八五", "1.85 meters"),
        ("两个半小时", "2.5"),
        ("三分之一的人", "one third"),
        ("3比2赢了", "3-2"),
        ("9:00～18:00", "9:00-18:00"),
        ("星期三见", "Wednesday"),
        ("九十年代", "90s"),
        ("三百块美金", "300 dollars"),
        ("五十两银子", "50 taels"),
        ("纹银一千两百两", "1,200 taels"),
        ("三两银子", "3 taels"),
        ("赏金10两。", "10 taels"),
        ("一万两千", "12,000"),
        ("三亿五", "350 million"),
        ("两亿三千美金", "230 million dollars"),
        ("三十万零一千", "301,000"),
        ("一百零两个", "102"),
        ("三百块灵石", "300"),
        ("一千块下品灵石", "1,000"),
        ("3到5万块砖", "30,000 to 50,000"),
        ("472块金牌", "472"),
        ("切成了12块。", "12"),
        ("五百块奖金", "500 yuan"),
        ("吃了700块，真贵", "700 yuan"),
        ("有三百块耶", "300 yuan"),
        ("一百元宝", "100"),
        ("300元婴儿车", "300 yuan"),
        ("几十亿元", "billions of yuan"),
        ("数万亿美元", "trillions of dollars"),
        ("二○○八年", "2008"),
        ("八月十五的晚上", "the 15th day of the 8th lunar month"),
        ("八月十五日", "August 15"),
        ("农历七月七日", "the 7th day of the 7th lunar month"),
        ("九月初三", "the 3rd day of the 9th lunar month"),
        ("腊月廿八", "the 28th day of the 12th lunar month"),
        ("大正月里", "the 1st lunar month"),
    ],
)
def test_a_quantity(text, expected):
    assert english(text) == [expected]


@pytest.mark.parametrize(
    "text",
    "千万别去 万一下雨 十分感谢 一起走 一五一十 乱七八糟 快一点 有一点累 三五十个 几十万 "
    "每周一次 八成是他 七零八落 九牛一毛 三六九等 三四两不等 两月后 切成了六块 几百块灵石 反正月底 "
    "一成不变 三成员 一块儿去 这两点很重要 第二天 一模一样 十字路口 零食 三心二意".split(),
)
def test_what_only_looks_like_a_number(text):
    assert english(text) == []


@given(st.integers(11, 10**12), st.booleans())
def test_any_whole_number_keeps_its_value(number, spelt):
    # cn2an leaves out the 零 of 九亿零二千.
    words = re.sub("亿(?=.千[^万]*$)", "亿零", cn2an.an2cn(number))
    text = f"共{words if spelt else number}元"
    (quantity,) = find_quantities(text)
    assert [x.value for x in read_numbers(quantity.english)] == [number]
    assert not verify(text, quantity.english) and verify(text, f"{number + 1} yuan")


@given(st.text("0159.,:-/%¥ 零一两十百万亿点分半月日年折第块元多之到下午初正银几石", max_size=14))
def test_our_own_english_always_verifies(text):
    quantities = find_quantities(text)
    assert all(0 <= x.start < x.end <= len(text) for x in quantities)
    lost = verify(text, " ; ".join(x.english for x in quantities))
    assert not [loss for loss in lost if loss.kind == "number"]


def test_a_lunar_date_keeps_its_day_or_its_festival():
    assert not verify("八月十五见", "See you at the Mid-Autumn Festival.")
    assert not verify("九月初三", "On the third of the ninth month")
    assert verify("九月初三", "On the fourth of the ninth month")


def test_an_age_is_not_part_of_the_number_before_it():
    assert english("4000万20至40岁") == ["40 million", "20", "40"]


def test_a_very_long_number_is_copied():
    assert english("7" * 5000 + "个") == ["7" * 5000]
