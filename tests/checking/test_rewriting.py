"""Putting another person in a pronoun's place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.checking.english import EnglishLine
from pronoun_mt.checking.findings import Finding, mended
from pronoun_mt.checking.persons import Person
from pronoun_mt.checking.rewriting import rewrite


def rewritten(english, person, index=0):
    line = EnglishLine(english)
    change, agreement, is_safe = rewrite(line, line.mentions[index], Person[person])
    return mended(english, [Finding("pronoun", *change, 1, "", agreement)]), is_safe


@pytest.mark.parametrize(
    ("english", "person", "expected"),
    [
        ("He isn't coming.", "SHE", "She isn't coming."),
        ("He is late.", "THEY", "They are late."),
        ("He isn’t late.", "I", "I am not late."),
        ("He’s late.", "WE", "We’re late."),
        ("He's got a car.", "I", "I've got a car."),
        ("I'm late.", "SHE", "She's late."),
        ("Well, I was late.", "YOU", "Well, you were late."),
        ("They really don't care.", "HE", "He really doesn't care."),
        ("She always tries hard.", "THEY", "They always try hard."),
        ("She watches TV.", "I", "I watch TV."),
        ("We go there.", "SHE", "She goes there."),
        ("We need help.", "HE", "He needs help."),
        ("We went there and ate.", "HE", "He went there and ate."),
        ("Does he know?", "YOU", "Do you know?"),
        ("Why isn't he here?", "I", "Why aren't I here?"),
        ("Can you swim?", "HE", "Can he swim?"),
        ("The truth is he lies.", "THEY", "The truth is they lie."),
        ("HE IS LATE", "THEY", "THEY ARE LATE"),
        ('Tom said, "I know."', "WE", 'Tom said, "We know."'),
        ("That is his book.", "SHE", "That is her book."),
        ("That book is his.", "SHE", "That book is hers."),
        ("Tom saw her.", "HE", "Tom saw him."),
        ("Tom read her letter.", "HE", "Tom read his letter."),
        ("Tom loves you.", "I", "Tom loves me."),
        ("Ann hurt himself.", "SHE", "Ann hurt herself."),
    ],
)
def test_case_form_and_agreement(english, person, expected):
    assert rewritten(english, person) == (expected, True)


@pytest.mark.parametrize(
    ("english", "person"),
    [
        ("He's finished.", "THEY"),  # is, or has
        ("They put it there.", "HE"),  # past, or present
        ("He sings and dances.", "THEY"),
        ("He is tired and has a cold.", "I"),
        ("Tom gave her money.", "HE"),
        ("You guys know.", "I"),
        ("Tom and he are here.", "I"),
    ],
)
def test_what_has_two_readings_is_not_safe(english, person):
    assert not rewritten(english, person)[1]


@pytest.mark.parametrize(
    "english",
    [
        "Me\u0301lanie",  # with its accent as a character of its own
        "The US entered World War I.",
        "Mr. He and He Jing work in IT, at a mine.",
        "A she-wolf: https://example.org/me/you {my} <i>x</i> @her",
    ],
)
def test_words_that_only_look_like_pronouns(english):
    assert EnglishLine(english).mentions == []


WORDS = "I he She you her his it they 's 'm n't is do and , . ? \" - let İ 😀 really goes put"


@given(st.lists(st.sampled_from([*WORDS.split(), *" " * 12])).map("".join), st.sampled_from(Person))
def test_a_change_always_names_the_text_that_it_replaces(english, person):
    line = EnglishLine(english)
    for mention in line.mentions:
        change, agreement, _ = rewrite(line, mention, person)
        assert all(english[x.offset : x.end] == x.old for x in (change, *agreement))
