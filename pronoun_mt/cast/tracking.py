"""Who is being talked about, clause by clause.

Chinese names a person once, and then drops the subject of clause after clause. The last third
person to be a subject is the topic. Each memory here ends after a fixed number of lines, so a
result never depends on where chunks are cut.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pronoun_mt.cast.cast import Cast
from pronoun_mt.cast.clauses import Clause, Subject, is_talk, sentences_of
from pronoun_mt.cast.names import usual_gender
from pronoun_mt.cast.people import Person, people_in
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment

_TOPIC_LINES = 20  # a topic lasts so long after it was last written
_NAME_LINES = 20  # and so long a name keeps the gender of the 他 or 她 that followed it
_CAST_LINES = 50
_RECENT_LINES = 6
_PLAIN_LENGTH = 24  # characters
CONTEXT = Context(before=2 * _TOPIC_LINES + _NAME_LINES + _RECENT_LINES)


class Focus(NamedTuple):
    """Whom a pronoun that is dropped from one clause would stand for."""

    line: int  # into `chunk.lines`
    clause: Clause
    is_account: bool  # it goes on telling about the topic, and nobody is being talked to
    gender: str | None  # the topic's, where it is known
    cast_gender: str | None  # that of any 他 or 她 here, where the cast settles it
    needs_subject: bool  # in English, which can't share it with the sentence before


@dataclass
class _Topic:
    person: Person
    line: int
    speaker: str | None
    is_unbroken: bool
    is_speaking: bool  # the last clause ended in "says"


def track(chunk: Chunk, cast: Cast) -> Iterator[Focus]:
    """The clauses that belong to an account or have a cast gender, in order."""
    for first, (before, lines, _, _) in chunk.documents():
        tracker, before = _Tracker(cast), before[-CONTEXT.before :]
        for number, line in enumerate([*before, *lines], first - len(before)):
            focuses = tracker.read(number, line)
            yield from focuses if number >= first else ()


@dataclass
class _Tracker:
    cast: Cast
    # The narration's is at 0. Each quotation has its own, as 我 and 你 there are other people.
    topics: dict[int, _Topic] = field(default_factory=dict)
    genders: dict[str, tuple[str, int]] = field(default_factory=dict)  # by name, with the line
    last_mention: dict[str | None, int] = field(default_factory=dict)  # by gender
    last_of_cast: tuple[str | None, int] = (None, 0)
    talk: deque[bool] = field(default_factory=lambda: deque(maxlen=_RECENT_LINES))
    speakers: deque[str] = field(default_factory=lambda: deque(maxlen=_RECENT_LINES))

    def read(self, number: int, line: Segment) -> list[Focus]:
        text = simplify(line.text)
        self.talk.append(is_talk(text))
        self.speakers.append(self.cast.person_called(simplify(line.speaker or "")))
        topic = self.topics.get(0)
        self.topics = {0: topic} if topic and number - topic.line <= _TOPIC_LINES else {}
        people = [x for x in people_in(text, self.cast) if x.name not in self.speakers]
        cast_gender = self._cast_gender(people, number)
        if not (people or self.topics or cast_gender):
            return []

        focuses = []
        for sentence in sentences_of(text, people):
            is_plain = _is_plain(sentence, text, people)
            first_verb = next((clause for clause in sentence if clause.has_predicate), None)
            for clause in sentence:
                before = self.topics.get(clause.quotation)
                is_reported = bool(before and before.is_speaking) and _is_plain(
                    [clause], text, people
                )
                topic = self._enter(clause, number, line.speaker)
                is_account = (
                    topic is not None
                    and topic.is_unbroken
                    and (is_reported or (is_plain and self._is_narration(sentence, topic)))
                )
                if is_account or cast_gender:
                    gender = topic.person.gender if topic else None
                    needs_subject = is_account and (is_reported or clause is first_verb)
                    focuses.append(
                        Focus(number, clause, is_account, gender, cast_gender, needs_subject)
                    )
        return focuses

    def _is_narration(self, sentence: list[Clause], topic: _Topic) -> bool:
        # Subtitles seldom have full stops, and there the next line is often another speaker's.
        is_written = sentence[-1].is_closed or topic.person.kind == "cast"
        return is_written and not any(self.talk) and not sentence[0].quotation

    def _cast_gender(self, people: list[Person], number: int) -> str | None:
        """That of the cast's last person, if nobody else has been mentioned around or since."""
        for person in people:
            if person.gender or person.name:
                self.last_mention[person.gender] = number
            if person.kind == "cast":
                self.last_of_cast = person.gender, number
        gender, line = self.last_of_cast
        others = (at for other, at in self.last_mention.items() if other != gender)
        is_alone = all(at < line - _RECENT_LINES for at in others)
        return gender if is_alone and number - line <= _CAST_LINES else None

    def _enter(self, clause: Clause, number: int, speaker: str | None) -> _Topic | None:
        topic = self.topics.get(clause.quotation)
        if actor := clause.actor:
            if topic and topic.person.name and actor.kind == "pronoun" and actor.gender:
                self.genders[topic.person.name] = actor.gender, number
            gender, line = self.genders.get(actor.name or "", (None, number))
            if actor.name and not actor.gender:
                shown = gender if number - line <= _NAME_LINES else None
                actor = actor._replace(gender=shown or usual_gender(actor.name))
            is_unbroken = clause.subject is Subject.PERSON
            topic = self.topics[clause.quotation] = _Topic(
                actor, number, speaker, is_unbroken, False
            )
        elif clause.subject is Subject.TALKER:
            self.topics.pop(clause.quotation, None)
            return None
        elif topic and (clause.subject is Subject.THING or speaker != topic.speaker):
            topic.is_unbroken = False
        if topic:
            topic.is_unbroken &= not clause.addresses
            topic.is_speaking = clause.reports
        return topic


def _is_plain(clauses: list[Clause], text: str, people: list[Person]) -> bool:
    """Short, with a verb, and with no subject. In anything longer, we often miss the subject."""
    start, end = clauses[0].start, clauses[-1].end
    first = bisect_left(people, start, key=lambda person: person.start)
    around = text[max(start - 1, 0) : end + 2]
    return (
        end - start <= _PLAIN_LENGTH
        and all(clause.subject is Subject.MISSING for clause in clauses)
        and clauses[0].has_predicate
        and not any(
            x.start < end and x.kind != "noun" for x in people[first : first + _PLAIN_LENGTH]
        )
        and not re.search("[“”「」‘’：]|[您你]", around)
    )
