"""The third persons that a line mentions: by name, by a noun such as 姐姐, or as 他 or 她."""

import re
from typing import NamedTuple

from pronoun_mt.cast.cast import HE, SHE, Cast
from pronoun_mt.cast.names import find_names

_WOMEN = (
    "姐姐|妹妹|[大小师表堂学][姐妹]|妈妈|[老姑舅姨大干后]妈|母亲|[祖继养岳伯]母|奶奶|外婆|姥姥|婆婆|阿姨|"
    "姑姑|婶[婶子]|嫂[嫂子]|大[嫂婶娘]|女儿|[孙侄少修美侍仙魔淑妇]女|闺女|妻子|前妻|未婚妻|老婆婆?|媳妇|"
    "老?太太|老太婆|夫人|女士|姑娘|丫[头鬟]|女(?:孩[子儿]?|人|生|子|王|神|朋友|友|主人|同学|同事|老师|医生)|"
    "公主|[王皇太]后|贵妃|新娘|老板娘|寡妇|(?<=[我你他她咱])[妈姐妹]"
)
_MEN = (
    "哥哥|弟弟|[大小师表堂学][哥弟兄]|爸爸|[老干后]爸|父亲|[祖继养岳伯神]父|爷爷|外公|姥爷|叔叔|舅舅|伯伯|"
    "大[叔爷伯]|[儿孙侄]子|丈夫|前夫|未婚夫|姐夫|女婿|老公|先生|少[爷年]|老爷爷?|老头[子儿]?|小伙子|"
    "男(?:孩[子儿]?|人|生|子|朋友|友|主人|同学|同事|老师)|国王|王[子爷]|皇[帝上]|太子|公子|和尚|新郎|"
    "(?<=[我你他她咱])[爸爹哥弟]"
)
_EITHER = (
    "老师|医生|老板|经理|同事|同学|孩子|司机|警察|护士|律师|老人|校长|教授|邻居|室友|队长|师[傅父]|"
    "客户|房东|秘书|助理|服务员|宝宝"
)
_PERSON = re.compile(
    rf"(?:(?P<woman>{_WOMEN})|(?P<man>{_MEN})|(?P<either>{_EITHER})"
    r"|(?P<pronoun>(?<![其吉犹耳排利维])他(?![人乡妈])|她))(?![们俩])"
)

_ROLE = re.compile(
    rf"(?:{_WOMEN}|{_MEN}|{_EITHER}|[我你他她男女甲乙丙丁]|[男女]声|旁白|其他|未知|大家|画外音|广播|系统(?:消息|提示)?|客服|顾客|"
    r"用户|[买卖商]家|[观听群]众|[众路客病主]人|主持人|学生|士兵|店小二|掌柜|[记患读]者|[长警法教]官|面试官|.{1,3}[员们])"
    r" ?(?:[甲乙丙丁A-D]|[0-9]+)?"
)


class Person(NamedTuple):
    start: int
    end: int
    gender: str | None
    name: str | None  # None for a pronoun or a noun
    kind: str  # cast, name, noun or pronoun


def people_in(text: str, cast: Cast, with_terms: bool = False) -> list[Person]:
    """Those in simplified `text`, in order. Where readings overlap, the cast's wins."""
    found = [
        Person(start, end, entry.gender, cast.person_called(entry.name), "cast")
        for start, end, entry in cast.find(text)
        if entry.gender or with_terms
    ]
    found += (Person(*name, text[name.start : name.end], "name") for name in find_names(text))
    for match in _PERSON.finditer(text):
        gender = match["pronoun"] or (SHE if match["woman"] else HE if match["man"] else None)
        found.append(Person(*match.span(), gender, None, "pronoun" if match["pronoun"] else "noun"))
    people, taken = [], set[int]()
    for person in found:
        if taken.isdisjoint(range(person.start, person.end)):
            taken.update(range(person.start, person.end))
            people.append(person)
    return sorted(person for person in people if not _is_called(person, text))


def is_role(speaker: str) -> bool:
    """妈妈 and 路人甲 are to be translated, where a name is to be spelt."""
    return _ROLE.fullmatch(speaker) is not None


def _is_called(person: Person, text: str) -> bool:
    """Someone who is called, as in 妈妈，你看, is the addressee and no third person."""
    before, after = text[person.start - 1 : person.start], text[person.end : person.end + 1]
    stands_alone = not before.isalnum() and not after.isalnum()
    return person.kind != "pronoun" and (stands_alone or (not before.isalnum() and after in "你您"))
