"""A pair of lines, aligned, with the French pronouns that translate "it", "they" and "them"."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pronoun_mt.alignment.lexical import align_with_table
from pronoun_mt.errors import InputError
from pronoun_mt.prediction.classes import OTHER, class_of
from pronoun_mt.prediction.features import EARLIER_SENTENCES
from pronoun_mt.prediction.lexicon import FEMININE, MASCULINE
from pronoun_mt.prediction.postediting.inflections import Agreement
from pronoun_mt.prediction.postediting.word_classes import CLITICS, PREPOSITIONS
from pronoun_mt.prediction.postediting.words import Word, parse, split_words
from pronoun_mt.prediction.slots import SOURCE_PRONOUNS
from pronoun_mt.prediction.tokenisation import ENGLISH, tokenise
from pronoun_mt.text.segment import ends_document

MAX_TOKENS = 1000
_LINES_AT_ONCE = 1000

Role = Literal["subject", "object", "stressed"]
Table = Mapping[str, Mapping[str, float]]

# Singular and plural, each as its masculine and its feminine.
FORMS: dict[Role, tuple[tuple[str, ...], ...]] = {
    "subject": (("il", "elle"), ("ils", "elles")),
    "object": (("le", "la"), ()),
    "stressed": (("lui", "elle"), ("eux", "elles")),
}
# Task files hide the first two behind placeholders, so a table counted from them has neither.
PRONOUN_TRANSLATIONS = {
    "it": {"il": 0.5, "elle": 0.5, "c'": 0.5, "ça": 0.4, "cela": 0.4, "ce": 0.2},
    "they": {"ils": 0.8, "elles": 0.8, "on": 0.2, "c'": 0.1, "ce": 0.1},
    "he": {"il": 0.8},
    "she": {"elle": 0.8},
}
_PEOPLE = {MASCULINE: ("he", "him"), FEMININE: ("she", "her")}


class Pronoun(NamedTuple):
    word: Word
    role: Role
    agreement: Agreement
    source: int  # its English word

    @property
    def opposite(self) -> str:
        return FORMS[self.role][self.agreement.plural][self.agreement.gender == MASCULINE]


@dataclass
class Line:
    text: str
    english: list[str]
    words: list[Word]
    document: int
    links: dict[int, int] = field(default_factory=dict)  # French word → English word
    slots: list[Word] = field(default_factory=list)  # what the predictor is asked about
    pronouns: list[Pronoun] = field(default_factory=list)  # those that have a gender

    def english_of(self, word: Word) -> str:
        return self.english[self.links[word.index]].lower() if word.index in self.links else ""

    def may_be_a_person(self, pronoun: Pronoun) -> bool:
        """Whether the English has a "he" or a "her" that no other French word accounts for."""
        person = _PEOPLE[pronoun.agreement.gender][pronoun.role != "subject"]
        linked = set(self.links.values())
        return any(x.lower() == person and i not in linked for i, x in enumerate(self.english))

    def align(self, table: Table) -> None:
        """After parsing, which tells the pronoun "le" from the article."""
        english, others = [word.lower() for word in self.english], dict(self._non_subjects())
        # In the table, they would compete with articles and subjects.
        french = [f"<{others[word]}>" if word in others else word.text for word in self.words]
        self.links = dict(align_with_table(english, french, table).sure)
        for word in self.words:
            source = self.english_of(word)
            if word not in others and source in SOURCE_PRONOUNS:
                self.slots += [word] * (class_of(word.text) not in (None, OTHER))
            role = others.get(word, "subject")
            agreement = agreement_of(word.text, role)
            if agreement and source in (("they", "them") if agreement.plural else ("it",)):
                self.pronouns.append(Pronoun(word, role, agreement, self.links[word.index]))

    def _non_subjects(self) -> Iterator[tuple[Word, Role]]:
        for word in self.words:
            before = self.words[word.index - 1].text if word.index else ""
            after = self.words[word.index + 1 : word.index + 4]
            if agreement_of(word.text, "stressed") and before in PREPOSITIONS:
                # In "pour lui parler", it is an object with no gender.
                if word.text != "lui" or not _starts_with_verb(after):
                    yield word, "stressed"
            elif agreement_of(word.text, "object") and (
                word.follows_its_verb or (word.tag == "PRON" and _starts_with_verb(after))
            ):
                yield word, "object"


def with_pronouns(table: Table) -> Table:
    """A lexical table that `Line.align` can use."""
    return {
        **table,
        **PRONOUN_TRANSLATIONS,
        "it": {**PRONOUN_TRANSLATIONS["it"], "<object>": 0.4, "<stressed>": 0.3, "l'": 0.1},
        "them": {**table.get("them", {}), "<stressed>": 0.6},
        **{word: {"<object>": 0.5, "<stressed>": 0.5, "lui": 0.3} for word in ("him", "her")},
    }


def agreement_of(pronoun: str, role: Role) -> Agreement | None:
    for plural, forms in enumerate(FORMS[role]):
        if pronoun in forms:
            return Agreement((MASCULINE, FEMININE)[forms.index(pronoun)], bool(plural))
    return None


def _starts_with_verb(words: Sequence[Word]) -> bool:
    return next((word.tag for word in words if word.text not in CLITICS), "") in ("VERB", "AUX")


def read_lines(pairs: Iterable[tuple[str, str]], table: Table, parsed: bool) -> Iterator[Line]:
    """One for each English–French pair. A blank or `[doc]` English line ends a document."""
    lines = _tokenised(pairs)
    while block := list(itertools.islice(lines, _LINES_AT_ONCE)):
        if parsed:
            parse([line.words for line in _worth_parsing(block)])
        for line in block:
            line.align(table)
        yield from block


def _tokenised(pairs: Iterable[tuple[str, str]]) -> Iterator[Line]:
    document = 0
    for number, (english, french) in enumerate(pairs, 1):
        document += ends_document(english)
        source = [] if ends_document(english) else tokenise(english, ENGLISH)
        words = split_words(french) if source else []
        if max(len(source), len(words)) > MAX_TOKENS:
            raise InputError(f"line {number}: over {MAX_TOKENS} tokens; split it into sentences")
        yield Line(french, source, words, document)


def _worth_parsing(lines: Sequence[Line]) -> Iterator[Line]:
    """Parsing is the slow part, so only lines at or shortly before an English pronoun get it."""
    has_pronoun = [not {"it", "they", "them"}.isdisjoint(map(str.lower, x.english)) for x in lines]
    for index, line in enumerate(lines):
        following = has_pronoun[index : index + EARLIER_SENTENCES + 1]
        if any(following) or len(following) <= EARLIER_SENTENCES:  # the next block may have one
            yield line
