"""A first cast for a text: the names in it, and the gender that its own 他 and 她 suggest."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import rjieba

from pronoun_mt.cast.cast import Cast, Entry, is_word
from pronoun_mt.cast.clauses import Subject, sentences_of
from pronoun_mt.cast.names import find_names, is_foreign, pinyin_of
from pronoun_mt.cast.people import Person, is_role, people_in
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, ends_document, has_chinese

# What starts a clause, before a verb that only people do.
_SPEAKS = re.compile(
    r"(?<!\w)([\u4e00-\u9fff·]{2,7}?)(?:[冷微苦]?笑[着了道]|[低轻大]声|[说问道喊]道?[：:，,“「他她]|[说问道]。"
    r"|皱[眉了]|[点摇]了?[点摇]?头|看着|叹了)"
)
# jieba tags these as names: everyday words of the characters that spell foreign ones, and phrases.
_ORDINARY = re.compile(
    "多?谢谢?|拜托|保姆|纳米|摩登|华丽|雷达|迪斯科|哈哈+|冷笑|笑[问道]|[那这您].+"
)
_CHARACTERS_PER_MENTION = 50_000  # in a longer text, a name must recur to be listed
_CLEAR_SHARE = 0.75
_FEW_MENTIONS = 8  # beyond these, a lone vote is more likely chance than evidence
_VOTE_LINES = 2  # how far after a name a pronoun may stand


class Row(NamedTuple):
    entry: Entry
    mentions: int


def draft_cast(lines: Sequence[Segment]) -> list[Row]:
    """The most mentioned come first. A gender is None where the text leaves it unclear."""
    texts = [simplify(line.text) for line in lines]
    speakers = Counter(filter(_is_name, (simplify(line.speaker or "") for line in lines)))
    cast = Cast(tuple(Entry(name, None, None) for name in {*_names(texts), *speakers}))
    counts = speakers + Counter(found.entry.name for text in texts for found in cast.find(text))
    votes = _gender_votes(texts, cast)
    least = min(1 + sum(map(len, texts)) // _CHARACTERS_PER_MENTION, 3)
    return [
        Row(
            Entry(name, _clear(votes[name], count), pinyin_of(name) if has_chinese(name) else None),
            count,
        )
        for name, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        if count >= least or name in speakers
    ]


def _is_name(speaker: str) -> bool:
    # A nickname that starts with a sign is no name, and a spreadsheet could take it for a formula.
    return bool(re.fullmatch(r"[\w· ]+", speaker)) and not is_role(speaker)


def _names(texts: Sequence[str]) -> set[str]:
    """A whole text shows names that one line can't: they recur, and they speak."""
    sure = {text[name.start : name.end] for text in texts for name in find_names(text)}
    speaks = Counter(name for text in texts for name in _SPEAKS.findall(text))
    tagged = Counter(
        word for text in texts for word, tag in rjieba.tag(text, True) if tag[:2] == "nr"
    )
    likely = {name for name, count in speaks.items() if count > 1 and _may_be_name(name)}
    for word, count in tagged.items():
        recurs = count > 1 if is_foreign(word) else count > 2 and not is_word(word)
        if len(word) > 1 and (speaks[word] or recurs):
            likely.add(word)
    # 林小雨笑 holds a name already, and 姐姐 or 他们 is none.
    found = sure | {name for name in likely if not people_in(name + "说", Cast())}
    found = {name for name in found if not is_role(name) and not _ORDINARY.fullmatch(name)}
    return {name for name in found if name in sure or not (name[:-1] in found or name[1:] in sure)}


def _may_be_name(text: str) -> bool:
    """jieba knows no such phrase, or knows it as a name, and it holds no grammar."""
    words = rjieba.tag(text, False)
    is_phrase = any(len(word) > 1 and tag[:2] not in ("nr", "ns", "nz") for word, tag in words)
    return not is_phrase and not re.search(
        "[我你他她它这那的了地着是不也又就还都便却再只才对向]", text
    )


def _gender_votes(texts: Sequence[str], cast: Cast) -> dict[str, Counter[str]]:
    """A subject 他 or 她 votes for the subject before it, if nobody else was named between."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    last: dict[int, tuple[Person, int]] = {}  # by quotation, with its line
    for number, text in enumerate(texts):
        is_near = 0 in last and number - last[0][1] <= _VOTE_LINES and not ends_document(text)
        last = {0: last[0]} if is_near else {}
        people = people_in(text, cast, with_terms=True)
        for name in find_names(text):
            if name.gender:  # a title
                votes[text[name.start : name.end]][name.gender] += 3
        for clause in (clause for sentence in sentences_of(text, people) for clause in sentence):
            actor, before = clause.actor, last.get(clause.quotation)
            if actor and actor.gender and actor.name:  # 李娜小姐
                votes[actor.name][actor.gender] += 1
            elif actor and actor.gender and actor.kind == "pronoun" and before and before[0].name:
                votes[before[0].name][actor.gender] += 1
            others = [x for x in people if clause.predicate <= x.start < clause.end]
            if actor or others:
                last.pop(clause.quotation, None)
            if (
                actor
                and clause.subject is Subject.PERSON
                and all(x.kind == "pronoun" for x in others)
            ):
                last[clause.quotation] = actor, number
    return votes


def _clear(votes: Counter[str], mentions: int) -> str | None:
    if votes.total() == 1 and mentions > _FEW_MENTIONS:
        return None
    leaders = (gender for gender, count in votes.items() if count >= _CLEAR_SHARE * votes.total())
    return next(leaders, None)
