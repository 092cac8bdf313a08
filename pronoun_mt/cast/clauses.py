"""A line's clauses and sentences, and what each clause has as its subject."""

import enum
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import rjieba

from pronoun_mt.cast.people import Person

_TALKER = re.compile("(?<![自迷])[我你您咱俺]")
_CLAUSE = re.compile(r"[“”「」『』\"]|[^“”「」『』\"，。！？；：,!?;:…\s]+")
_ADDRESSES = re.compile(r"[吗吧啊呀呢哦嘛啦]\W*$|[?？!！]|^(?:请|别|不要|谢谢|对不起)")
_SENTENCE_END = re.compile("[。！？!?.]")
_QUOTATION = re.compile("[“「『][^“「『”」』]*[”」』]?")
# 我 counts where it starts a clause, unless as in 我妈妈 or 我的老师.
_TALKS = re.compile(r"[你您咱]|(?<!\w)我(?![的们]|[妈爸哥姐弟妹爷奶女儿老男外同朋])|我们")
_REPORTS = re.compile("(?:说|表示)(?![的得着了完到说明罢起])")
_IMPERSONAL = re.compile(
    "(?:可|但|不|就|真|正|于|要|还|只|也|而)?(?:是|有)|没[有关事]|好[的吧了]?$|对了?$|不$|当然|好像|看来|"
    "从|按照|除了|关于|所以说|又?过了|"
    "看起来|据说|听说|让我|下[雨雪]|抱歉|很抱歉|希望|欢迎"
)

# jieba's tags: for what may stand before a subject, and for what starts a predicate.
_ADVERBIALS = ("c", "d", "t", "f", "e", "y", "o", "ad", "z")
_PREDICATES = ("v", "p", "i", "l", "a", "ul", "ud", "uz", "ug")
_AFTER_A_PREDICATE = re.compile("[得了着过]|[以之]?后|$")
_ADVERBS = re.compile(
    "每.|这时|那时|此时|此刻|这天|那天|当时|后来|最后|结果|原来|有时候?|一边|一直|一下子|其实"
)


class Subject(enum.Enum):
    MISSING = enum.auto()
    TALKER = enum.auto()  # the speaker or the addressee
    PERSON = enum.auto()  # one third person
    THING = enum.auto()  # anything else, several people too


class Clause(NamedTuple):
    start: int
    end: int
    quotation: int  # which of the line's quotations it is in, from 1, or 0 for none
    subject: Subject
    actor: Person | None  # the subject, or its owner: 她的手
    predicate: int  # where it starts. A missing subject belongs at or before it
    has_predicate: bool  # one that a person could be the subject of
    is_closed: bool  # by a comma or a full stop
    addresses: bool  # it asks, orders or exclaims
    reports: bool  # the next clause is what was said


def is_talk(text: str) -> bool:
    """Does it show, outside quotations, that someone speaks of themselves or to someone?"""
    outside = _QUOTATION.sub("", text)
    return bool(_ADDRESSES.search(outside) or _TALKS.search(outside))


def sentences_of(text: str, people: list[Person]) -> list[list[Clause]]:
    """`text` is simplified, and `people` are those that it mentions, in order."""
    # A line may start inside a quotation that an earlier one opened.
    first_mark = re.search("[“”「」]", text)
    is_quoted = first_mark is not None and first_mark[0] in "”」"
    quotations, waiting = int(is_quoted), deque(people)
    sentences: list[list[Clause]] = [[]]
    for match in _CLAUSE.finditer(text):
        start, end = match.span()
        if match[0] in '“”「」『』"':
            is_quoted = match[0] in "“「『" or (match[0] == '"' and not is_quoted)
            quotations += is_quoted
            sentences.append([])
            continue
        own = []
        while waiting and waiting[0].start < end:
            own.append(waiting.popleft())
        sentences[-1] += _clauses(text, start, end, own, quotations if is_quoted else 0)
        if _SENTENCE_END.match(text, end):
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _clauses(
    text: str, start: int, end: int, people: list[Person], quotation: int
) -> Iterator[Clause]:
    """One clause, or two where the first only says who speaks: 姐姐说 and 明天不来."""
    addresses = bool(_ADDRESSES.search(text[start : end + 1]))
    is_closed = text[end : end + 1] in tuple("。，,；.")
    for may_report in (True, False):
        subject, actor, predicate = _subject(text, start, end, people)
        verb = _REPORTS.match(text, predicate, end) if may_report else None
        if verb and not _is_own_word(text, *verb.span()):
            verb = None
        has_predicate = predicate < end and not _IMPERSONAL.match(text, start, end)
        # After a colon come the speaker's own words, in which they are 我.
        reports = bool(verb) and text[end : end + 1] not in tuple("：:“「")
        stop = verb.end() if verb else end
        yield Clause(
            start,
            stop,
            quotation,
            subject,
            actor,
            predicate,
            has_predicate,
            is_closed,
            addresses,
            reports,
        )
        if stop == end:
            return
        start, people = stop, [person for person in people if person.start >= stop]


def _is_own_word(text: str, start: int, end: int) -> bool:
    """Not the 说 of 说话 or 说服."""
    return bool(rjieba.cut(text[start : end + 4], False)[0] == text[start:end])


def _subject(
    text: str, start: int, end: int, people: list[Person]
) -> tuple[Subject, Person | None, int]:
    """Read up to the predicate. The last noun on the way is the subject."""
    subject, actor = Subject.MISSING, None
    for position, word, tag, person in _words(text, start, end, people):
        if person:
            # In 李娜医生, the noun is only her title. In 李娜的哥哥, it is someone else.
            is_title = actor and actor.name and actor.end == position and not person.name
            if actor and is_title:
                person = actor._replace(gender=actor.gender or person.gender)
            subject, actor = Subject.PERSON, person
        elif word in ("和", "与", "跟") and subject is not Subject.MISSING:
            return Subject.THING, None, position
        elif _TALKER.match(word) and tag == "r":
            subject, actor = Subject.TALKER, None
        elif tag.startswith(_ADVERBIALS) or _ADVERBS.fullmatch(word):
            if subject is not Subject.MISSING and tag[0] in "dz":
                return subject, actor, position
        elif tag.startswith(_PREDICATES) or (
            _is_verb_with_object(word, tag)
            and _AFTER_A_PREDICATE.match(text, position + len(word), end)
        ):
            # These tags mark the predicate in 累得很, and the subject in 小蚂蚁.
            is_predicate = tag not in ("a", "i", "l") or _AFTER_A_PREDICATE.match(
                text, position + len(word), end
            )
            if is_predicate or subject is not Subject.MISSING or position > start:
                return subject, actor, position
            subject = Subject.THING
        elif tag != "uj":
            is_owned = actor is None or text.startswith("的", actor.end)
            subject = Subject.THING if is_owned or tag[0] == "n" else subject
    return subject, actor, end


def _words(
    text: str, start: int, end: int, people: list[Person]
) -> Iterator[tuple[int, str, str, Person | None]]:
    """Each word with where it starts and its tag. A person is one word, whatever jieba thinks."""
    position = start
    for person in [*people, None]:
        for word, tag in rjieba.tag(text[position : person.start if person else end], False):
            yield position, word, tag, None
            position += len(word)
        if person:
            yield person.start, text[person.start : person.end], "nr", person
            position = person.end


def _is_verb_with_object(word: str, tag: str) -> bool:
    """jieba tags many of these as nouns: 回家, 生病, 喝咖啡."""
    return tag[0] == "n" and len(word) > 1 and rjieba.tag(word[0], False)[0][1][0] in "vd"
