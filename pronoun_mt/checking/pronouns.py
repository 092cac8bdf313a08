"""Judging each English pronoun against the Chinese.

The network says how often a good translation has each person in that place. A pronoun is
reported where a slip explains it better than a free translation does, and something says so.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.checking.chinese import ChineseLine
from pronoun_mt.checking.english import Mention
from pronoun_mt.checking.features import LinePair, Sources
from pronoun_mt.checking.findings import Finding
from pronoun_mt.checking.network import SourceNetwork
from pronoun_mt.checking.persons import GENDERED, Person, person_of
from pronoun_mt.checking.reasons import Evidence, is_free_translation, reason_for
from pronoun_mt.checking.rewriting import rewrite
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Gap

# How often a slip turns each person (a row) into each other one.
_SLIPS = np.array(
    [
        # I   we   you  he   she  they it
        [0.0, 0.3, 0.4, 0.1, 0.1, 0.05, 0.05],
        [0.4, 0.0, 0.3, 0.03, 0.03, 0.2, 0.04],
        [0.5, 0.15, 0.0, 0.1, 0.1, 0.1, 0.05],
        [0.15, 0.02, 0.15, 0.0, 0.35, 0.28, 0.05],
        [0.15, 0.02, 0.15, 0.35, 0.0, 0.28, 0.05],
        [0.05, 0.25, 0.2, 0.25, 0.2, 0.0, 0.05],
        [0.03, 0.01, 0.03, 0.03, 0.03, 0.02, 0.0],
    ]
)
_TAG_WEIGHT = 5.0  # a reviewer put the pronoun there for the translation's sake
_CAST_SHARE = 0.95  # of the other gender's probability, which goes to the cast's
_OTHER_GENDER = {Person.HE: Person.SHE, Person.SHE: Person.HE}
_NEAR_LINES = 3
_LEAST_EXCHANGED = 0.15
_SLOT_REACH = 3.0  # words
_USUAL_LENGTH = 10  # tokens


@dataclass(frozen=True)
class Settings:
    """Tuned by `eval/check.py --tune`."""

    recovery_weight: float = 1.0
    recovery_floor: float = 0.03
    weights: tuple[float, ...] = (0.84, -0.88, 0.34, -2.11)  # for `Judgement.signs`
    report: float = 0.5
    sure: float = 0.9


class Judgement(NamedTuple):
    mention: Mention
    person: Person  # the likeliest, if it is a slip
    signs: tuple[float, ...]  # of a slip: see `_signs`
    share: float  # how likely that person is, among those that it could have slipped from
    evidence: Evidence | None


def judge(
    pair: LinePair,
    before: Sequence[ChineseLine],
    slots: Sequence[Gap],
    network: SourceNetwork,
    settings: Settings,
) -> Iterator[Judgement]:
    for index, mention in enumerate(pair.english.mentions):
        if mention.is_idiom:
            continue
        sources = pair.sources(index)
        recovered = _recovered_near(pair.chinese, mention, sources.slot, slots)
        weights = _weighed(network.probabilities(sources), sources, recovered, settings)
        if gender := _sole_gender(pair.chinese, before):
            moved = _CAST_SHARE * weights[_OTHER_GENDER[gender]]
            weights[[gender, _OTHER_GENDER[gender]]] += moved, -moved
        persons = np.bincount(sources.persons, weights)
        slips = persons * _SLIPS[:, mention.person]
        person = Person(int(slips.argmax()))
        log_odds = math.log(slips.sum() + 1e-9) - math.log(persons[mention.person] + 1e-9)
        evidence = reason_for(person, sources, weights, pair.chinese, before, slots)
        if evidence and is_free_translation(pair, mention, person, evidence, before):
            evidence = None
        signs = _signs(pair, person, log_odds)
        yield Judgement(mention, person, signs, float(slips.max() / slips.sum()), evidence)


def _sole_gender(line: ChineseLine, before: Sequence[ChineseLine]) -> Person | None:
    """That of someone in the cast whom the line names, if no one near may be of the other."""
    genders = {x.gender for other in (*before[-_NEAR_LINES:], line) for x in other.people}
    named = next((x.gender for x in line.people if x.kind == "cast"), None)
    return GENDERED[named] if named and genders == {named} else None


def _signs(pair: LinePair, person: Person, log_odds: float) -> tuple[float, ...]:
    """The network's odds, and what it underrates: translators take more liberties in books."""
    return (
        log_odds,
        math.log(len(pair.english.tokens) / _USUAL_LENGTH),
        _is_untranslated(pair, person),
        1,
    )


def _is_untranslated(pair: LinePair, person: Person) -> bool:
    """Does the Chinese write this person more often than the English has it?"""
    written = sum(x.person == person for x in pair.chinese.written)
    return written > sum(x.person == person for x in pair.english.mentions)


def probability_of(judgement: Judgement, settings: Settings) -> float:
    return 1 / (1 + math.exp(-np.dot(settings.weights, judgement.signs)))


def findings_of(
    pair: LinePair, judgements: Sequence[Judgement], settings: Settings
) -> list[Finding]:
    found: dict[Judgement, Finding] = {}
    likely = [x for x in judgements if probability_of(x, settings) >= _LEAST_EXCHANGED]
    # Where two people have changed places, each mistake hides the other.
    exchanged = {(x.person, x.mention.person) for x in likely if x.evidence and x.evidence.written}
    for judgement in judgements:
        probability = probability_of(judgement, settings)
        is_exchanged = (judgement.mention.person, judgement.person) in exchanged
        least = _LEAST_EXCHANGED if is_exchanged else settings.report
        if judgement.evidence and probability >= least:
            change, agreement, is_safe = rewrite(pair.english, judgement.mention, judgement.person)
            is_claimed = judgement.evidence.written and not _is_untranslated(pair, judgement.person)
            is_sure = is_safe and judgement.evidence.is_firm and not is_claimed
            # A doctor's "How are we?" is no slip.
            is_sure &= (judgement.mention.person, judgement.person) != (Person.WE, Person.YOU)
            is_sure &= probability * judgement.share >= settings.sure
            reason, source = judgement.evidence.reason, judgement.evidence.offset
            found[judgement] = Finding(
                "pronoun", *change, probability, reason, agreement, is_sure, source
            )
    return _whole_drifts(pair, judgements, found)


def _whole_drifts(
    pair: LinePair, judgements: Sequence[Judgement], found: dict[Judgement, Finding]
) -> list[Finding]:
    """Mending "He hurt himself, didn't he?" in part would leave it worse than it was."""
    results = dict(found)
    for leader, finding in found.items():
        old = leader.mention.person
        if not finding.is_sure or any(x.person == old for x in pair.chinese.written):
            continue
        for other in judgements:
            if other is leader or other.mention.person != old:
                continue
            if other in found and found[other].is_sure:
                continue
            is_same_slip = other in found and other.person == leader.person
            if is_same_slip or _is_bound(pair, leader.mention, other.mention):
                change, agreement, is_safe = rewrite(pair.english, other.mention, leader.person)
                results[other] = finding._replace(
                    **change._asdict(), agreement=agreement, is_sure=is_safe
                )
    return list(results.values())


def _is_bound(pair: LinePair, subject: Mention, other: Mention) -> bool:
    """Is `other` the subject's own reflexive, possessive or question tag?"""
    tokens = pair.english.tokens
    between = tokens[subject.position + 1 : other.position]
    is_tag = "," in between[-3:] and tokens[other.position + 1 : other.position + 2] == ["?"]
    has_other_subject = any(
        x.form == "subject" and subject.position < x.position < other.position
        for x in pair.english.mentions
    )
    is_third = subject.person in (Person.HE, Person.SHE)
    is_own = other.form == "reflexive" or (is_third and other.form == "determiner")
    return (
        subject.form == "subject"
        and other.position > subject.position
        and not has_other_subject
        and not {".", "?", "!"} & set(between)
        and (is_tag or is_own)
    )


def _recovered_near(
    chinese: ChineseLine, mention: Mention, slot: float, slots: Sequence[Gap]
) -> NDArray[np.float64]:
    """The recoverer's probability for each person, around the pronoun's place."""
    found = np.zeros(len(Person))
    is_possessive = mention.form in ("determiner", "standalone")
    for gap in slots:
        nearness = math.exp(-max(abs(chinese.slot_at(gap.offset) - slot) - 1.5, 0) / _SLOT_REACH)
        for label, probability in gap.candidates:
            if (person := person_of(simplify(label))) is not None:
                fit = 1 if label.endswith("的") == is_possessive else 0.3
                found[person] += probability * nearness * fit
    return found


def _weighed(
    weights: NDArray[np.float64],
    sources: Sources,
    recovered: NDArray[np.float64],
    settings: Settings,
) -> NDArray[np.float64]:
    """The recoverer shares out again what the network gave to the unwritten persons."""
    unwritten, written = weights[: len(Person)], weights[len(Person) :]
    shifted = unwritten * (recovered + settings.recovery_floor) ** settings.recovery_weight
    boosts = [_TAG_WEIGHT if pronoun.is_tag else 1 for pronoun in sources.written]
    weights = np.concatenate([shifted * unwritten.sum() / shifted.sum(), written * boosts])
    return np.asarray(weights / weights.sum())
