"""The seven persons that a pronoun can stand for, and each language's words for them."""

import enum
from typing import NamedTuple


class Person(enum.IntEnum):
    I = 0  # noqa: E741
    WE = 1
    YOU = 2
    HE = 3
    SHE = 4
    THEY = 5
    IT = 6


class Forms(NamedTuple):
    subject: str
    object: str
    determiner: str
    standalone: str
    reflexive: str


ENGLISH = {
    Person.I: Forms("I", "me", "my", "mine", "myself"),
    Person.WE: Forms("we", "us", "our", "ours", "ourselves"),
    Person.YOU: Forms("you", "you", "your", "yours", "yourself"),
    Person.HE: Forms("he", "him", "his", "his", "himself"),
    Person.SHE: Forms("she", "her", "her", "hers", "herself"),
    Person.THEY: Forms("they", "them", "their", "theirs", "themselves"),
    Person.IT: Forms("it", "it", "its", "its", "itself"),
}
CHINESE = {
    word: person
    for person, words in {
        Person.I: "我 俺 朕 老子 老娘 本人",
        Person.WE: "我们 咱们 咱 俺们 我俩 咱俩 我二人",
        Person.YOU: "你 您 你们 您们 你俩 汝 阁下",
        Person.HE: "他",
        Person.SHE: "她",
        Person.THEY: "他们 她们 它们 他俩 她俩",
        Person.IT: "它",
    }.items()
    for word in words.split()
}
GENDERED = {"他": Person.HE, "她": Person.SHE}
THIRD_SINGULAR = (Person.HE, Person.SHE, Person.IT)


def person_of(label: str) -> Person | None:
    """For a recovered pronoun in simplified script, such as 她的. None for an abstract type."""
    return CHINESE.get(label.removesuffix("的").removesuffix("自己"))
