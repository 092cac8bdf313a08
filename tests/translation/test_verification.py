"""What any translation lost of its line."""

import pytest

from pronoun_mt.cast.cast import Cast, Entry
from pronoun_mt.translation.verification import verify

CAST = Cast((Entry("周明", "他", "Zhou Ming"), Entry("青云宗", None, "Azure Cloud Sect")))


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("我有十七本书", "I have seventeen books."),
        ("两百五十万", "two and a half million"),
        ("两百五十万", "2,500,000"),
        ("50万美元", "half a million dollars"),
        ("30亿元", "RMB 3bn"),
        ("一百零五个", "a hundred and five"),
        ("3月18日", "on the 18th of March"),
        ("2025年3月18日", "2025-03-18"),
        ("下午3点45分", "at 15:45"),
        ("三点四十五分", "a quarter to four"),
        ("七点半", "half past seven"),
        ("打五折", "half price"),
        ("两个人", "both of them"),
        ("半年里来了12个月", "twelve months"),
        ("十七本", "十七 books"),
        ("周明的书", "Zhou Ming's book"),
        ("青雲宗", "AZURE CLOUD SECT"),
        ("林小雨来了", "Xiao-yu came."),
        ("给\\N[2]3个", "Give \\N[2] three."),
        ("“好吧。”", "‘All right.’"),
        ("“好吧。", '"All right.'),
        ("涨了50%d", "Up 50%d"),
    ],
)
def test_nothing_was_lost(chinese, english):
    assert verify(chinese, english, CAST) == []


@pytest.mark.parametrize(
    ("chinese", "english", "kind", "expected", "in_its_place"),
    [
        ("他付了1299元", "He paid 129 yuan.", "number", "1,299 yuan", "129 yuan"),
        ("他付了1299元", "He paid $1,299.", "number", "1,299 yuan", "$1,299"),
        ("一共¥459.00", "It's 459.00.", "number", "¥459.00", "459.00"),
        ("值30亿", "Worth 300 million.", "number", "3 billion", "300 million"),
        ("3月18日见", "See you on September 18.", "number", "March 18", None),
        ("下午3点", "At 3 a.m. sharp", "number", "3 p.m.", "3 a.m."),
        ("打八折", "It's 80% off.", "number", "20% off", "80% off"),
        ("零下12度", "12 degrees", "number", "-12", "12"),
        ("几百块钱", "Hundreds of dollars", "number", "hundreds of yuan", None),
        ("周五见", "See you Monday.", "number", "Friday", "Monday"),
        ("三个人", "Four people", "number", "three", "Four"),
        ("17本和17支", "17 books and pens", "number", "17", None),
        ("给\\N[2]2个", "Give \\N[2] some.", "number", "2", None),
        ("坐A380", "On an A320", "number", "A380", "A320"),
        ("周明来了", "Then Zhou Min came.", "name", "Zhou Ming", "Zhou Min"),
        ("林小雨在等你", "The woods are waiting.", "name", "Lin Xiaoyu", None),
        ("去青云宗", "Go to Qingyun.", "term", "Azure Cloud Sect", None),
        ("{player}来了", "player came.", "placeholder", "{player}", None),
        ("%d个", "%d or %d", "placeholder", "%d", None),
        ("“好吧。”", '"Okay.', "quotation", '""', None),
    ],
)
def test_a_loss(chinese, english, kind, expected, in_its_place):
    (loss,) = verify(chinese, english, CAST)
    assert (loss.kind, loss.expected) == (kind, expected)
    assert (loss.span and english[slice(*loss.span)]) == in_its_place
