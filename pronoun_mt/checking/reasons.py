"""What in the Chinese speaks for a person, and when a good translator may differ from it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.cast import people
from pronoun_mt.checking.chinese import ChineseLine, Written
from pronoun_mt.checking.english import Mention
from pronoun_mt.checking.features import LinePair, Sources
from pronoun_mt.checking.persons import GENDERED, Person, person_of
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Gap

_LEAST_SHARE = 0.25  # of a person's probability, for a written pronoun to be named as its source
_LEAST_RECOVERED, _FIRMLY_RECOVERED = 0.15, 0.9
_SLOT_REACH = 6  # words
_ANYONE = re.compile(
    "有人|某人|谁|任何人|每[个位]|一个人|那个?人|的人|对方|凶手|别人|用户|顾客|读者|学生|孩子"
)
_SHARED = re.compile("我们?的?[家国校军方司]")
_GENERIC_YOU = re.compile(r"_ (?:can|could|might|would|may|'d) (?:\w+ )?(?:say|see|tell|think)\b")
_SPEAKS = re.compile("[说问喊]|告诉|表示|[想答叫]道")


class Evidence(NamedTuple):
    reason: str
    offset: int  # in the Chinese
    written: Written | None = None
    is_firm: bool = False  # enough to mend the English by, unseen


def reason_for(
    person: Person,
    sources: Sources,
    weights: NDArray[np.float64],
    line: ChineseLine,
    before: Sequence[ChineseLine],
    slots: Sequence[Gap],
) -> Evidence | None:
    """None if only the English wording favours `person`, which is no ground for a finding."""
    own = [
        (weight, pronoun)
        for weight, pronoun in zip(weights[len(Person) :], sources.written, strict=True)
        if pronoun.person == person
    ]
    weight, pronoun = max(own, default=(0, None))
    if pronoun and weight >= _LEAST_SHARE * (weight + weights[person]):
        return _as_written(pronoun)._replace(is_firm=True)
    named = latest_named(line, before)
    if named and named[0].kind == "cast" and GENDERED[named[0].gender or ""] == person:
        gender = "a woman" if person is Person.SHE else "a man"
        return Evidence(f"the cast has {named[1]} as {gender}", 0, is_firm=True)
    if recovered := _recovered(person, sources.slot, line, slots):
        return recovered
    if pronoun:  # a pronoun is written once, and then left out
        return _as_written(pronoun)
    for other in line.people:
        if GENDERED.get(other.gender or "") == person:
            return Evidence(f"the Chinese is about {line.text[other.start : other.end]}", 0)
    return None


def _as_written(pronoun: Written) -> Evidence:
    source = "a reviewer's tag gives" if pronoun.is_tag else "the Chinese has"
    return Evidence(f"{source} {pronoun.word}", pronoun.offset, pronoun)


def _recovered(
    person: Person, slot: float, line: ChineseLine, slots: Sequence[Gap]
) -> Evidence | None:
    near = (gap for gap in slots if abs(line.slot_at(gap.offset) - slot) <= _SLOT_REACH)
    backing = [
        (probability, gap.offset, label)
        for gap in near
        for label, probability in gap.candidates[:1]
        if person_of(simplify(label)) == person and probability >= _LEAST_RECOVERED
    ]
    if not backing:
        return None
    probability, offset, label = max(backing)
    reason = f"the Chinese leaves out a pronoun, most likely {label}"
    return Evidence(reason, offset, is_firm=probability >= _FIRMLY_RECOVERED)


def latest_named(
    line: ChineseLine, before: Sequence[ChineseLine]
) -> tuple[people.Person, str] | None:
    """Someone of known gender in the latest line that has any, unless it has both genders."""
    for other in (line, *reversed(before)):
        named = [x for x in other.people if x.gender and x.kind != "pronoun"]
        if len({x.gender for x in named}) > 1:
            return None
        if named:
            return named[0], other.text[named[0].start : named[0].end]
    return None


def _is_idiom(pair: LinePair, mention: Mention, person: Person) -> bool:
    tokens, position = pair.english.tokens, mention.position
    around = " ".join([*tokens[max(position - 1, 0) : position], "_", *tokens[position + 1 :][:3]])
    if mention.person is Person.YOU and _GENERIC_YOU.search(around):
        return person is not Person.I or "say" in around.split()
    if (mention.person, mention.form) == (Person.THEY, "subject") and "被" in pair.chinese.text:
        # 我被录取了 is "They hired me". The one who undergoes it is then in the English already.
        return any(x.person == person and x.form == "object" for x in pair.english.mentions)
    if {mention.person, person} == {Person.I, Person.WE}:  # 我家 is ours, and 我们家 mine
        is_shared = mention.form == "determiner" and bool(_SHARED.search(pair.chinese.text))
        return is_shared or around.startswith("excuse _") or "你我" in pair.chinese.text
    # Chinese seldom marks the number of things, and English calls an animal he or she.
    return person is Person.IT and mention.person in (Person.THEY, Person.HE, Person.SHE)


def is_free_translation(
    pair: LinePair,
    mention: Mention,
    person: Person,
    evidence: Evidence,
    before: Sequence[ChineseLine],
) -> bool:
    """The liberties that are too rare in the network's training text for it to have learnt."""
    line, written = pair.chinese, evidence.written
    if written and written.is_tag:
        return False
    if _is_idiom(pair, mention, person):
        return True
    if person is Person.HE and mention.person in (Person.SHE, Person.THEY):
        # 他 also stands for someone whose gender isn't known, and in older text for a woman.
        named = latest_named(line, before)
        if named and named[0].kind == "cast" and named[0].gender == "她":
            is_a_man_near = any(x.gender == "他" and x.kind != "pronoun" for x in line.people)
            return mention.person is Person.SHE and not is_a_man_near
        texts = (other.text for other in (*before[-1:], line))
        return mention.person is Person.THEY and any(map(_ANYONE.search, texts))
    # 她说她不来 may be: She said, "I'm not coming." And direct speech may be reported.
    speech = _SPEAKS.search(line.text)
    if not speech or (written and line.offsets and written.offset < speech.start()):
        return False
    is_quoted = written.is_quoted if written else bool(re.search('[“「"]', line.text))
    is_direct = is_quoted or bool(re.match("道?[：:]", line.text[speech.end() :]))
    talkers = (Person.I, Person.WE, Person.YOU)
    if mention.is_quoted and not is_direct:
        return mention.person in talkers and person not in talkers
    has_quotation = any(x.is_quoted for x in pair.english.mentions) or '"' in pair.english.text
    return is_direct and not has_quotation and person in talkers and mention.person not in talkers
