"""Whether a translation has the pronouns that a reviewer or the cast chose."""

import re
from collections import Counter

from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Pronoun, Segment, has_chinese
from pronoun_mt.translation.verification import Loss

_YOU, _THEY = ("you", "you", "your|yours"), ("they", "them", "their|theirs")
_FORMS = {  # subject, object, possessive
    **{"我": ("i", "me", "my|mine"), "他": ("he", "him", "his"), "她": ("she", "her", "her|hers")},
    **{"它": ("it", "it", "its"), "我们": ("we|let's", "us|let's", "our|ours")},
    **dict.fromkeys(("你", "您", "你们"), _YOU),
    **dict.fromkeys(("他们", "她们", "它们"), _THEY),
}
_WRITTEN = re.compile("[我你他她它]们?|您")
# An order needs no "you", and "that" or "there" may stand for "it".
_MAY_GO_UNSAID = ("你", "您", "你们", "它")


def count_ignored(source: Segment, english: str) -> int:
    """Each wants a word of its own, in the right form. That is for choosing among candidates."""
    given = [p for p in source.pronouns if p.origin != "model" and _person(p) in _FORMS]
    if not given:
        return 0
    written = Counter(_FORMS[x] for x in _WRITTEN.findall(simplify(source.text)))
    missing = 0
    for forms, wanted in Counter(_FORMS[_person(p)] for p in given).items():
        own = Counter(_wanted_forms(p) for p in given if _FORMS[_person(p)] == forms)
        in_wrong_form = sum(max(n - _count(form, english), 0) for form, n in own.items())
        # The pronouns that the Chinese writes have first claim on the English ones.
        spare = _count("|".join(forms), english) - written[forms]
        missing += max(in_wrong_form, min(wanted - spare, wanted))
    return missing


def lost_pronouns(source: Segment, english: str) -> list[Loss]:
    """The tagged persons that the English has in no form at all, which the user is told of."""
    tagged = [p for p in source.pronouns if p.origin == "reviewer" and _person(p) in _FORMS]
    if not tagged or has_chinese(english):
        return []
    said = {forms for forms in _FORMS.values() if _count(_any_form(forms), english)}
    meant = {_FORMS[x] for x in _WRITTEN.findall(simplify(source.recovered))}
    lost = {
        _person(p): Loss("pronoun", p.pronoun, _usual_form(p))
        for p in tagged
        if _FORMS[_person(p)] not in said
        and (said - meant or simplify(p.pronoun) not in _MAY_GO_UNSAID)
    }
    return list(lost.values())


def _count(forms: str, english: str) -> int:
    return len(re.findall(rf"\b(?:{forms})\b", english.lower().replace("’", "'")))


def _person(pronoun: Pronoun) -> str:
    return simplify(pronoun.pronoun).removesuffix("的")


def _any_form(forms: tuple[str, str, str]) -> str:
    return f"(?:{'|'.join(forms)})(?:self|selves)?"


def _wanted_forms(pronoun: Pronoun) -> str:
    subject, object_, possessive = _FORMS[_person(pronoun)]
    return possessive if pronoun.pronoun.endswith("的") else f"{subject}|{object_}"


def _usual_form(pronoun: Pronoun) -> str:
    form = _wanted_forms(pronoun).partition("|")[0]
    return f'"{form.upper() if form == "i" else form}"'
