"""The form that an English verb takes after each person."""

import re

from pronoun_mt.checking.persons import THIRD_SINGULAR, Person

# After I, after he, and after they.
_PARADIGMS = [
    ("am", "is", "are"),
    ("'m", "'s", "'re"),
    ("was", "was", "were"),
    ("have", "has", "have"),
    ("'ve", "'s", "'ve"),
    ("do", "does", "do"),
]
AGREEING = frozenset(form for forms in _PARADIGMS for form in forms)
MODALS = frozenset(
    "'ll 'd can ca cannot could will wo would shall sha should may might must ought did had ai "
    "gonna gotta wanna better".split()
)
PAST = frozenset(
    "ate awoke became began bent bit blew bore bought broke brought built burnt came caught chose "
    "clung crept dealt drank dreamt drew drove dug fell felt fled flew flung forbade forgave "
    "forgot fought found froze gave got grew heard held hid hung kept knelt knew laid leapt "
    "learnt led left lent lit lost made meant met mistook overheard paid ran rang rode rose said "
    "sang sank sat saw sent shook shot slept slid sold sought spat spent spoke sprang stole stood "
    "strode struck stuck swam swept swore swung taught thought threw told took tore understood "
    "went wept withdrew woke won wore wrote been done seen gone".split()
)
_PAST_OR_PRESENT = frozenset(
    "beat bet burst cast cost cut hit hurt lay let put quit read set shut split spread".split()
)
_PRESENT_IN_ED = frozenset("need feed bleed breed speed succeed proceed exceed heed".split())
_IN_LY = frozenset("apply reply rely fly supply imply comply multiply bully".split())
_ADVERBS = frozenset(
    "just never always also still even ever often already sometimes almost too then now sure "
    "all both kinda seldom rather once maybe first himself herself myself themselves".split()
)
_PARTICIPLES = frozenset("been got had done gone seen become come taken given known".split())


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _IN_LY)


def is_invariable(word: str) -> bool:
    return word in MODALS or word in PAST or (word.endswith("ed") and word not in _PRESENT_IN_ED)


def auxiliary_for(word: str, person: Person, following: str) -> str | None:
    """`following` is the next word but adverbs. None where 's could be either is or has."""
    paradigms = [forms for forms in _PARADIGMS if word in forms]
    column = 0 if person is Person.I else 1 if person in THIRD_SINGULAR else 2
    if word == "'s" and column != 1:
        if following in _PARTICIPLES and following not in ("done", "gone"):
            return "'ve"
        if following in _PARTICIPLES or is_invariable(following) or following.endswith("en"):
            return None
    return paradigms[0][column]


def present_for(word: str, person: Person) -> str | None:
    """For a verb whose subject changes to or from he, she or it. None where it is in doubt."""
    if is_invariable(word):
        return word
    if person not in THIRD_SINGULAR:
        if word in _PAST_OR_PRESENT:
            return word
        if not re.fullmatch(r"[a-z]+[^su]s", word):
            return None
        if word.endswith("ies") and len(word) > 4:
            return word[:-3] + "y"
        return (
            word[:-2] if re.search("(?:ss|sh|[^a]ch|[eot]ach|x|zz|o|cus)es$", word) else word[:-1]
        )
    is_no_verb = re.search("[^s]s$|[aeiou].*ing$", word) or not word.isalpha()
    if word in _PAST_OR_PRESENT or is_no_verb:
        return None
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + "es" if re.search("(?:s|sh|ch|x|z|[^o]o)$", word) else word + "s"
