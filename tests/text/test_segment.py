import pytest

from pronoun_mt import InputError, Pronoun, Segment


def test_pronouns_are_put_in_order():
    segment = Segment("喜欢", [Pronoun(2, "你"), Pronoun(0, "我")])
    assert segment.recovered == "我喜欢你"
    assert segment == Segment("喜欢", (Pronoun(0, "我"), Pronoun(2, "你")))


def test_a_negative_offset_is_refused():
    with pytest.raises(InputError, match="can't be negative"):
        Segment("喜欢", (Pronoun(-1, "你"),))


def test_a_pronoun_knows_its_origin():
    pronouns = Pronoun(0, "她"), Pronoun(0, "她", 0.4), Pronoun(0, "她", 0.4, by_cast=True)
    assert [pronoun.origin for pronoun in pronouns] == ["reviewer", "model", "cast"]
