"""The words of an English line, and the person and form of each pronoun among them."""

import re
from typing import NamedTuple

from pronoun_mt.checking.persons import ENGLISH, Forms, Person
from pronoun_mt.text.english import NOT_NOUNS, is_subject, neighbours
from pronoun_mt.text.links import LINK

_TOKEN = re.compile(
    rf"(?P<opaque>{LINK}|</?[a-z][^<>]{{0,80}}>|\{{[^{{}}]{{0,80}}\}}|\\[nh]|[%@]\w+)"
    r"|n't|[^\W\d_]+?(?=n't)|(?<=[a-z])'(?:s|m|d|re|ve|ll)\b|[\w\u0300-\u036f]+|[.,?!;:]|--|[—…]",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"[\"“].*?(?:[\"”]|$)|(?<![\w.,?!])'(?=\w).*?(?:'(?!\w)|$)")
_APOSTROPHES = str.maketrans("’‘`´", "''''")
_PAUSES = {"—": "--", "…": "."}
_TITLES = frozenset("mr mrs ms miss dr doctor professor teacher xiao lao uncle aunt".split())
_BEFORE_A_NUMERAL = frozenset("war part chapter act book volume phase type class level".split())
_BEFORE_A_MINE = frozenset("a the this coal gold salt land".split())
_TAKES_A_BARE_VERB = frozenset("let lets make makes made help helps helped".split())
_TAKES_TWO_OBJECTS = frozenset(
    "give gives gave given giving send sent show showed shown tell told ask asked buy bought "
    "bring brought owe owed pay paid teach taught offer offered hand handed call called wish "
    "lend lent get got see saw hear heard watch watched keep kept find found leave left".split()
)
_NO_NOUNS = NOT_NOUNS | frozenset(
    "anyway either instead enough myself yourself himself herself ourselves themselves him me "
    "us them without behind inside outside toward towards against across along ever never "
    "already just two three another anywhere well first".split()
)
_NOUNS_TOO = frozenset("back right very first".split())


def _readings() -> dict[str, tuple[Person, list[str]]]:
    found: dict[str, tuple[Person, list[str]]] = {"yourselves": (Person.YOU, ["reflexive"])}
    for person, words in ENGLISH.items():
        for form, word in zip(Forms._fields, words, strict=True):
            found.setdefault(word.lower(), (person, []))[1].append(form)
    return found


_READINGS = _readings()


class Mention(NamedTuple):
    position: int  # among the tokens
    person: Person
    form: str  # a field of `Forms`
    is_form_sure: bool = True  # "gave her money" has two readings
    is_quoted: bool = False
    is_idiom: bool = False  # the "us" of "let's", which can't be another person


class EnglishLine:
    def __init__(self, text: str) -> None:
        self.text = text
        plain = text.translate(_APOSTROPHES)
        matches = [match for match in _TOKEN.finditer(plain) if not match["opaque"]]
        self.spans = [match.span() for match in matches]
        self.tokens = [_PAUSES.get(match[0], match[0].lower()) for match in matches]
        self._quoted = [match.span() for match in _QUOTED.finditer(plain)]
        self.mentions = [x for at in range(len(matches)) if (x := self._mention(at))]

    def spelt(self, position: int) -> str:
        return self.text[slice(*self.spans[position])] if 0 <= position < len(self.spans) else ""

    def is_name(self, position: int) -> bool:
        """Does it have a capital that the start of a sentence doesn't explain?"""
        is_inside = neighbours(self.tokens, position)[0] not in (".", "?", "!", ":", "--")
        is_pronoun = self.tokens[position] in _READINGS
        return is_inside and not is_pronoun and self.spelt(position).istitle()

    def _mention(self, position: int) -> Mention | None:
        token = self.tokens[position]
        if token == "'s" and self.tokens[position - 1] == "let":
            return Mention(position, Person.WE, "subject", is_idiom=True)
        if token not in _READINGS or self._is_another_word(position):
            return None
        person, forms = _READINGS[token]
        form, is_sure = (forms[0], True) if len(forms) == 1 else self._form(position, forms)
        start = self.spans[position][0]
        is_quoted = any(first < start < last for first, last in self._quoted)
        return Mention(position, person, form, is_sure, is_quoted)

    def _is_another_word(self, position: int) -> bool:
        """As in "the US", "World War I", "a coal mine", "Mr. He", "He Jing" and "she-wolf"."""
        word, (start, end) = self.spelt(position), self.spans[position]
        before, _ = neighbours(self.tokens, position)
        if re.match(r"-\w", self.text[end : end + 2]) and not self._is_stammer(position):
            return True
        if re.match(r"\w-", self.text[max(start - 2, 0) : start]):
            return not self._is_stammer(position - 1)
        if word in ("US", "IT"):
            return not self.text.isupper()
        if word == "I":
            return before in _BEFORE_A_NUMERAL and self.spelt(position - 1).istitle()
        if word in ("He", "She", "You"):
            title = self.tokens[position - 2] if before == "." and position > 1 else before
            is_before_a_name = position + 1 < len(self.tokens) and self.is_name(position + 1)
            return title in _TITLES or (word == "He" and is_before_a_name)
        return word.lower() == "mine" and before in _BEFORE_A_MINE

    def _is_stammer(self, position: int) -> bool:
        return neighbours(self.tokens, position)[1].startswith(self.tokens[position])

    def _form(self, position: int, forms: list[str]) -> tuple[str, bool]:
        before, after = neighbours(self.tokens, position)
        if "subject" in forms:
            return "subject" if is_subject(self.tokens, position) else "object", True
        is_before_a_noun = after not in _NO_NOUNS
        if "standalone" in forms:
            is_alone = not is_before_a_noun and after not in (*_NOUNS_TOO, "two", "three")
            return "standalone" if is_alone else "determiner", True
        if not is_before_a_noun:
            return "object", after not in _NOUNS_TOO
        if before in _TAKES_A_BARE_VERB or after.endswith("ly"):
            return "object", False
        return "determiner", before not in _TAKES_TWO_OBJECTS and not after.endswith(("ing", "ed"))
