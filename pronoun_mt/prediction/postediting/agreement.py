"""What else has to change when a French pronoun changes its gender.

The lexicon says which words could agree with it. Each of those must then be shown to agree, or not
to, and any other is an obstacle. Word order does most of that, since the parser, which learnt from
news, often errs in speech. The parser tells nouns from verbs, and finds the other subjects.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from pronoun_mt.prediction.lexicon import DETERMINERS, EITHER, FEMININE
from pronoun_mt.prediction.postediting import word_classes as french
from pronoun_mt.prediction.postediting.inflections import Inflections
from pronoun_mt.prediction.postediting.lines import Line, Pronoun
from pronoun_mt.prediction.postediting.words import Word, uninverted

_OPENS_A_CLAUSE = (french.SUBJECTS - {"ce", "nous", "vous"}) | {"qui", "c'", "ça", "cela"}
_OBJECTS = french.CLITICS - {"ne", "n'", "se", "s'", "y", "en"}


@dataclass
class Clause:
    """The words that depend on a pronoun's gender."""

    changes: dict[Word, str] = field(default_factory=dict)
    obstacle: str | None = None  # why they can't all be changed surely
    disagrees: bool = False  # one has the other gender already


def sentence_from(line: Line, word: Word) -> Sequence[Word]:
    """To the end of its sentence, with pronouns before their verbs."""
    words = uninverted(line.words)
    return list(itertools.takewhile(_is_inside, words[words.index(word) :]))


def is_impersonal(line: Line, pronoun: Word) -> bool:
    if pronoun.text != "il":
        return False
    after = [word.text for word in sentence_from(line, pronoun)[1:5]]
    return not french.IMPERSONAL.isdisjoint(after) or not {"y", "plaît"}.isdisjoint(after[:2])


def clause_of(line: Line, pronoun: Pronoun, inflections: Inflections) -> Clause:
    reader = _Reader(line, pronoun, inflections)
    if pronoun.role == "subject":
        reader.read_before_subject()
        reader.read_after_subject()
    else:
        reader.read_after_object()
    if not pronoun.word.tag:  # there is no parser
        for word in reader.clause.changes:
            reader.refuse(word, "agrees")
    return reader.clause


class _Reader:
    def __init__(self, line: Line, pronoun: Pronoun, inflections: Inflections) -> None:
        self.line, self.pronoun, self.inflections = line, pronoun, inflections
        self.agreement, self.clause = pronoun.agreement, Clause()
        self.after = sentence_from(line, pronoun.word)[1:]
        self.passed = [pronoun.word]  # the words so far, less adverbs
        self.predicates: set[Word] = set()  # with those that are the same in both genders

    def read_before_subject(self) -> None:
        """As in "Bâtie en 1900, elle tient toujours"."""
        before = reversed(self.line.words[: self.pronoun.word.index])
        words = [x for x in itertools.takewhile(_is_inside, before) if not _is_adverb(x)][::-1]
        words = list(itertools.dropwhile(lambda x: x.text in ("-", "«", '"', "et", "mais"), words))
        if not any(word.text == "," for word in words) or not self._could_agree(
            opening := words[0]
        ):
            return
        if opening.text in french.INTERJECTIONS or opening.tag == "DET" or _is_subject(opening):
            return
        is_phrase = words[1].text in french.PREPOSITIONS and words[-1].text == ","
        is_alone = not any(_is_subject(x) or x.text in french.CONJUNCTIONS for x in words[:-1])
        if opening.text in self.inflections.participles and is_phrase and is_alone:
            self._inflect(opening)
        else:
            self.refuse(opening)

    def read_after_subject(self) -> None:
        is_own_clause = True
        for word, following in itertools.zip_longest(self.after, self.after[1:]):
            if word.text == "un" and following and following.text == "peu":
                continue
            is_own_clause &= not _is_subject(word)
            if not is_own_clause:
                # "Il sait qu'on part, et est content."
                if self._could_agree(word) and _subject_of(word) is self.pronoun.word:
                    self.refuse(word)
            elif not self._read_echo(word, following) and not _is_adverb(word):
                self._read(word, following)
                self.passed.append(word)

    def read_after_object(self) -> None:
        """As in "je le trouve beau", "je vais le laisser ouvert" and "pour eux seuls"."""
        for word in itertools.takewhile(lambda x: not _is_subject(x), self.after):
            previous = self.passed[-1]
            if self.pronoun.role == "stressed" and previous is self.pronoun.word:
                if word.text in (*french.ALL, "seul", "seule", "seuls", "seules"):
                    self._inflect(word)
                return
            if _is_adverb(word) or word.text in french.CLITICS:
                continue
            if word.text in french.PREPOSITIONS | DETERMINERS:
                return
            if previous is not self.pronoun.word and self._could_agree(word):
                if word.tag == "ADJ" and word.text not in french.ADVERBIAL:
                    self._inflect(word)
                else:
                    self.refuse(word)
            self.passed.append(word)

    def _read(self, word: Word, following: Word | None) -> None:
        previous = self.passed[-1]
        if self._ends_in_link():
            self._read_predicate(word, following)
        elif previous.text in french.CONJUNCTIONS and self.passed[-2] in self.predicates:
            is_a_verb = word.text in self.inflections.finite_verbs and word.tag != "ADJ"
            if self.inflections.is_adjective(word.text) and not is_a_verb and word.tag != "DET":
                self._inflect(word)
            elif self._could_agree(word):
                self.refuse(word)
        elif self._could_agree(word) and not self._is_independent(word):
            if word.text.rstrip("es") == "seul" and not self._has_object():
                self._inflect(word)
            else:
                self.refuse(word)

    def _ends_in_link(self) -> bool:
        *_, third, second, last = "", "", *(word.text for word in self.passed)
        if last == "air":
            return second == "l'" and third in french.HAVE
        if last in french.PARTICIPLE_LINKS:
            return self.passed[-1] in self.predicates or last in ("été", "semblé", "paru")
        is_reflexive = last in french.REFLEXIVE_LINKS and second in ("se", "s'")
        return is_reflexive or (last in french.LINKS and self.passed[-1].tag != "NOUN")

    def _read_predicate(self, word: Word, following: Word | None) -> None:
        if word.text in DETERMINERS | french.PREPOSITIONS or not word.text[0].isalpha():
            return
        if not self.inflections.is_adjective(word.text):
            # Of a word that the lexicon lacks, assume the worst.
            is_known = (
                word.text in self.inflections.nouns
                or word.tag not in ("", "ADJ", "NOUN", "VERB")
                or word.text.endswith(("er", "ir", "re"))
            )
            if not is_known and word.text.rpartition("-")[2] not in self.inflections.either_gender:
                self.refuse(word, "agrees")
        elif not self._link_is_ours():
            if self._could_agree(word):
                self.refuse(word)
        elif not self._is_invariable(word, following):
            self._inflect(word)

    def _link_is_ours(self) -> bool:
        """Not in "ce qu'ils croient m'est égal", nor in "il force le chat à rester seul"."""
        between = self.passed[1:]
        last = max((i for i, x in enumerate(between) if x.text in french.CONJUNCTIONS), default=-1)
        words = [x.text for x in between[last + 1 :]]
        if french.FINITE_LINKS.isdisjoint(words):
            return french.INFINITIVE_LINKS.isdisjoint(words) or not self._has_object()
        return next(x for x in words if x not in french.CLITICS) in french.FINITE_LINKS

    def _is_invariable(self, word: Word, following: Word | None) -> bool:
        """As in "il s'est lavé les mains" and "il s'est rendu compte"."""
        is_reflexive = any(x.text in ("se", "s'") for x in self.passed[-3:])
        if not is_reflexive or word.text not in self.inflections.participles:
            return False
        if word.text.endswith(("e", "es")) or (self.agreement.plural and self._could_agree(word)):
            return False  # it agrees already
        if word.text in french.INVARIABLE_AFTER_SE or self.agreement.plural:
            return True
        if following and following.text in {*DETERMINERS, "compte"} - {"au", "aux", "du", "des"}:
            # "Il s'est arrêté ce matin" has no object.
            if following.text == "compte" or word.dependants("obj"):
                return True
            self.refuse(word)
        return False

    def _is_independent(self, word: Word) -> bool:
        """Whether something other than our pronoun accounts for a word that could agree."""
        *earlier, previous = self.passed
        if previous.text in ("le", "la", "les") and earlier and earlier[-1].text in french.LINKS:
            # "Il est le plus grand", but "il est le seul outil".
            return word.relation == "amod"
        if previous is self.pronoun.word or word.tag in ("DET", "ADP", "NUM", "PROPN"):
            return True
        if previous.text in french.HAVE | french.CLITICS | french.PREPOSITIONS | DETERMINERS:
            return True
        if previous.text in french.CONJUNCTIONS:
            is_verb = word.tag == "VERB" and word.relation == "conj"
            return not self.predicates and (previous.text != "," or is_verb)
        if previous in self.predicates:
            return False
        if previous.tag in ("VERB", "AUX", ""):
            is_object = word.tag == "NOUN" and word.text in self.inflections.nouns
            return is_object or word.text in french.ADVERBIAL or self._has_object()
        # It is inside a noun phrase, unless the noun has the other gender.
        gender = self.inflections.nouns.get(previous.text, EITHER)[0]
        return (
            previous.tag != "NOUN" or word.tag == "NOUN" or gender != self.agreement.opposite.gender
        )

    def _read_echo(self, word: Word, following: Word | None) -> bool:
        """A word that repeats the subject, such as "tous" or "lui-même"."""
        is_feminine = self.agreement.gender == FEMININE
        floats = word.tag != "DET" and not (following and following.text in {*DETERMINERS, "ceux"})
        if word.text in french.SELVES[self.agreement.plural]:
            forms, is_sure = french.SELVES[self.agreement.plural], self.passed[-1].tag != "NOUN"
        elif word.text in french.ALL and self.agreement.plural and floats:
            forms, is_sure = french.ALL, not {"les", "nous", "vous"} & {x.text for x in self.passed}
        else:
            if word.text in french.ECHOES[is_feminine] and floats:
                self.refuse(word)
            return False
        if word.text != forms[is_feminine]:
            self.clause.disagrees |= is_sure
        elif is_sure:
            self.clause.changes[word] = forms[not is_feminine]
        else:
            self.refuse(word)
        return True

    def _has_object(self) -> bool:
        return any(x.text in _OBJECTS or x.text in DETERMINERS for x in self.passed[1:])

    def _could_agree(self, word: Word) -> bool:
        return bool(self.inflections.opposites(word.text, self.agreement))

    def _inflect(self, word: Word) -> None:
        self.predicates.add(word)
        opposites = self.inflections.opposites(word.text, self.agreement)
        if len(opposites) == 1:
            self.clause.changes[word] = opposites[0]
        elif opposites:
            self.refuse(word, "has several forms, and agrees")
        elif self.inflections.opposites(word.text, self.agreement.opposite):
            self.clause.disagrees = True

    def refuse(self, word: Word, verb: str = "may agree") -> None:
        self.clause.obstacle = self.clause.obstacle or f'"{word.written}" {verb} with it'


def _is_inside(word: Word) -> bool:
    return word.text not in french.SENTENCE_ENDS


def _is_adverb(word: Word) -> bool:
    return word.text in french.ADVERBS or (word.tag == "ADV" and word.text not in french.ADVERBIAL)


def _is_subject(word: Word) -> bool:
    return word.text in _OPENS_A_CLAUSE or word.relation.startswith(("nsubj", "expl:subj"))


def _subject_of(word: Word) -> Word | None:
    """By the parser, through coordination and infinitives."""
    is_linked = word.tag == "ADJ" or any(x.text in french.LINKS for x in word.children)
    while not (subjects := word.dependants("nsubj", "expl:subj")):
        if word.head is None or word.relation not in ("conj", "xcomp"):
            return None
        word = word.head
    return subjects[0] if is_linked else None
