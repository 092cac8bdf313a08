"""Putting another person in a pronoun's place, in the right case, form and agreement."""

from typing import NamedTuple

from pronoun_mt.checking import verbs
from pronoun_mt.checking.english import EnglishLine, Mention
from pronoun_mt.checking.persons import ENGLISH, THIRD_SINGULAR, Person
from pronoun_mt.documents.sides import Change
from pronoun_mt.text.english import NOT_NOUNS, PUNCTUATION, neighbours

_SENTENCE_ENDS = (".", "?", "!")
_JOINERS = ("and", "or", "but")
_ASKING = frozenset("what how why where who when which and but so or neither nor well".split())
_PLURAL_ONLY = frozenset("all both two three guys people each together".split())


class Rewriting(NamedTuple):
    pronoun: Change
    agreement: tuple[Change, ...]
    is_safe: bool  # otherwise it is a best guess, which a person should read


def rewrite(line: EnglishLine, mention: Mention, person: Person) -> Rewriting:
    word = getattr(ENGLISH[person], mention.form)
    position = mention.position
    pronoun = Change(line.spans[position][0], line.spelt(position), _cased(line, position, word))
    # In "you guys" and "both of them", the words beside it belong to the old person.
    _, after = neighbours(line.tokens, position)
    is_counted = after in _PLURAL_ONLY or line.tokens[position - 1 : position] == ["of"]
    is_safe = mention.is_form_sure and not (is_counted and person in (Person.I, *THIRD_SINGULAR))
    is_safe &= after not in ("guys", "people")
    if mention.form != "subject" or _agrees_alike(mention.person, person):
        return Rewriting(pronoun, (), is_safe)
    forms = _agreeing(line, mention, person)
    changes = (_respelt(line, at, new) for at, new in forms.items() if new not in (None, ""))
    agreement = tuple(change for change in changes if change.old != change.new)
    return Rewriting(pronoun, agreement, is_safe and None not in forms.values())


def _agrees_alike(old: Person, new: Person) -> bool:
    return Person.I not in (old, new) and (old in THIRD_SINGULAR) == (new in THIRD_SINGULAR)


def _agreeing(line: EnglishLine, mention: Mention, person: Person) -> dict[int, str | None]:
    """The new form of each verb of this subject, by position. None for one that is in doubt."""
    tokens, position = [*line.tokens, ".", "."], mention.position
    verb = _past_adverbs(tokens, position + 1)
    word, following = tokens[verb], tokens[_past_adverbs(tokens, verb + 1)]
    if word in _JOINERS:  # he and I
        return {}
    if (fronted := _fronted_auxiliary(tokens, position, verb)) is not None:
        if tokens[fronted] not in verbs.AGREEING:
            return {}
        form = verbs.auxiliary_for(tokens[fronted], person, word)
        is_negative = tokens[fronted + 1] == "n't"
        if tokens[fronted].startswith("'"):  # where's he
            return {fronted: None if word not in PUNCTUATION and word[-3:] != "ing" else form}
        return {fronted: "are" if form == "am" and is_negative else form}
    if word in PUNCTUATION:
        return {} if word in _SENTENCE_ENDS else {verb: None}
    changes_number = (mention.person in THIRD_SINGULAR) != (person in THIRD_SINGULAR)
    forms: dict[int, str | None] = {}
    if word in verbs.AGREEING:
        forms[verb] = verbs.auxiliary_for(word, person, following)
        if forms[verb] == "am" and tokens[verb + 1] == "n't":
            forms[verb + 1] = " not"
    elif changes_number:
        is_verb = word not in NOT_NOUNS or word in (*verbs.MODALS, "go", "get", "come", "like")
        forms[verb] = verbs.present_for(word, person) if is_verb else None
    is_after_a_joiner = position > 1 and tokens[position - 1] in ("and", "or")
    if is_after_a_joiner and _may_be_a_subject(line, position - 2):  # Tom and he are
        return {verb: None}
    if word not in verbs.MODALS and (second := _second_verb(line, verb, changes_number)):
        forms[second] = None
    return forms


def _past_adverbs(tokens: list[str], position: int) -> int:
    while verbs.is_adverb(tokens[position]):
        position += 1
    return position


def _fronted_auxiliary(tokens: list[str], position: int, verb: int) -> int | None:
    """Where it stands, in a question such as "isn't he?". In "the truth is he lies" it is none."""
    at = position - 2 if position > 1 and tokens[position - 1] == "n't" else position - 1
    if at < 0 or (tokens[at] not in verbs.AGREEING and tokens[at] not in verbs.MODALS):
        return None
    opens_clause = at == 0 or tokens[at - 1] in PUNCTUATION or tokens[at - 1] in _ASKING
    is_question = next(token for token in tokens[position:] if token in _SENTENCE_ENDS) == "?"
    has_own = tokens[verb] in verbs.AGREEING - {"do", "have"}
    return at if (opens_clause or is_question) and not has_own else None


def _may_be_a_subject(line: EnglishLine, position: int) -> bool:
    before, _ = neighbours(line.tokens, position)
    return line.spelt(position).istitle() or before in ("my", "your", "his", "her", "our", "the")


def _second_verb(line: EnglishLine, verb: int, changes_number: bool) -> int | None:
    """A word after "and" that may share the subject, and have to agree too."""
    tokens = [*line.tokens, ".", "."]
    subjects = {x.position for x in line.mentions if x.form == "subject"}
    for position in range(verb + 1, len(line.tokens)):
        if tokens[position] in _SENTENCE_ENDS or position in subjects:
            break
        if tokens[position] in (*_JOINERS, ","):
            at = _past_adverbs(tokens, position + 1)
            word = tokens[at]
            is_other = word in NOT_NOUNS or verbs.is_invariable(word) or line.is_name(at - 1)
            is_tag = at + 1 in subjects or (at + 2 in subjects and tokens[at + 1] == "n't")
            is_name = at < len(line.tokens) and line.is_name(at)
            if word in verbs.AGREEING and not is_tag:
                return at
            if changes_number and not (is_other or is_name or verbs.is_invariable(tokens[verb])):
                return at
    return None


def _cased(line: EnglishLine, position: int, word: str) -> str:
    old, start = line.spelt(position), line.spans[position][0]
    if old.isupper() and (len(old) > 1 or line.text.isupper()):
        return word.upper()
    has_capital = old[0].isupper()
    if old == "I":  # whose capital says nothing
        before = line.text[:start]
        opens = not position or line.tokens[position - 1] in _SENTENCE_ENDS
        opens_speech = before.endswith(('"', "“", "‘", " '", "- "))
        has_capital = (opens and not before.rstrip().endswith(("..", "…"))) or opens_speech
    return word[0].upper() + word[1:] if has_capital else word


def _respelt(line: EnglishLine, position: int, word: str | None) -> Change:
    """With the old word's capitals and apostrophe."""
    old, new = line.spelt(position), word or ""
    if new.startswith("'"):
        new = old[0] + new[1:]
    if old.isupper():
        new = new.upper()
    elif old[0].isupper():
        new = new.capitalize()
    return Change(line.spans[position][0], old, new)
