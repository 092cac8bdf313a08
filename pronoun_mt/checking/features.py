"""What could stand behind an English pronoun, described in numbers for the network.

A source is a pronoun that the Chinese writes, or one of the seven persons left unwritten. Nothing
here reads the English pronoun itself, nor a verb's agreement with it.
"""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.alignment.lexical import align_with_table
from pronoun_mt.alignment.pronouns import PARTICLES
from pronoun_mt.checking.chinese import ChineseLine, Written
from pronoun_mt.checking.english import EnglishLine, Mention
from pronoun_mt.checking.lexicon import Table
from pronoun_mt.checking.persons import GENDERED, Forms, Person
from pronoun_mt.text.english import PUNCTUATION
from pronoun_mt.text.segmentation import BREAK

CONTEXT_LINES = 6
MOST_WRITTEN = 6  # the likeliest, for each English pronoun
CUES, CUE_BUCKETS = 8, 16_384
_REACH = 4  # words on each side of a pronoun
_AGREEING = frozenset("am is are 'm 're 's ai has have 've".split())
_ONE_FORM = {"were": "was", "does": "do", **dict.fromkeys(_AGREEING, "is")}
_BEFORE_AN_OBJECT = frozenset("给 对 跟 和 把 被 向 为 让 叫 替 帮 与 同 比 将 找".split())
_SIGNS = [
    re.compile(pattern)
    for pattern in (
        "自己",
        "大家|人们|人家|别人|有人|某人|谁|任何人|每个人|一个人|的人",
        "们|[俩都]|一起|[两二几三]个?人|这些|那些",
        "[说问道喊]",
        "被",
        "这|那",
    )
]


class Sources(NamedTuple):
    """One English pronoun's. The first seven are the unwritten persons, in order."""

    written: list[Written]  # the rest
    own: list[list[float]]  # a row for each source
    shared: list[float]
    cues: list[int]  # the words around it, hashed
    slot: float  # about where it falls among the Chinese words

    @property
    def persons(self) -> list[Person]:
        return [*Person, *(pronoun.person for pronoun in self.written)]


class LinePair:
    def __init__(
        self,
        chinese: ChineseLine,
        english: EnglishLine,
        before: Sequence[ChineseLine],
        table: Table,
    ) -> None:
        self.chinese, self.english, self._table = chinese, english, table
        self._tokens = [_ONE_FORM.get(token, token) for token in english.tokens]
        for mention in english.mentions:
            self._tokens[mention.position] = "_"
        self._links = self._anchors()
        self._slots = [self._expected_slot(x.position) for x in english.mentions]
        # For each English pronoun and each written one.
        self._pairs = [
            [self._pair(mention, slot, pronoun) for pronoun in chinese.written]
            for mention, slot in zip(english.mentions, self._slots, strict=True)
        ]
        self._affinities = [list(map(_affinity, row)) for row in self._pairs]
        self._context = [_in_context(person, chinese, before) for person in Person]
        self._signs = [float(bool(sign.search(chinese.text))) for sign in _SIGNS]

    def sources(self, index: int) -> Sources:
        """For `english.mentions[index]`."""
        written, affinities = self.chinese.written, self._affinities[index]
        nearest = sorted(range(len(written)), key=lambda k: -affinities[k])[:MOST_WRITTEN]
        persons = [self._person(index, person) for person in Person]
        paired = [
            [1.0, *self._pairs[index][k], *self._claims(index, k), *persons[written[k].person]]
            for k in nearest
        ]
        unpaired = [[0.0] * _PAIR_FEATURES + row for row in persons]
        best = [row[_BEST_AFFINITY] for row in persons]
        return Sources(
            [written[k] for k in nearest],
            unpaired + paired,
            self._shared(index) + best,
            self._cues(index),
            self._slots[index],
        )

    def _anchors(self) -> dict[int, int]:
        """Links between words other than pronouns, from the English to the Chinese."""
        words = [word if word not in PARTICLES else "" for word in self.chinese.words]
        for pronoun in self.chinese.written:
            words[pronoun.position] = ""
        return align_with_table(words, self._tokens, self._table).sure

    def _expected_slot(self, position: int) -> float:
        for distance in range(1, 2 * _REACH):
            if position + distance in self._links:
                return self._links[position + distance] - 0.5
            if position - distance in self._links:
                return self._links[position - distance] + 0.5
        return position * len(self.chinese.words) / len(self._tokens)

    def _pair(self, mention: Mention, slot: float, pronoun: Written) -> list[float]:
        """How well an English pronoun and a Chinese one agree in their places and neighbours."""
        words, i, j = self.chinese.words, pronoun.position, mention.position
        distance = i - slot
        drift = (i + 0.5) / len(words) - (j + 0.5) / len(self._tokens)
        is_near = abs(distance) < 12 or abs(drift) < 0.15
        sides = ((1, 1), (-1, -1), (1, -1), (-1, 1))
        before, after = words[i - 1] if i else BREAK, words[i + 1] if i + 1 < len(words) else BREAK
        return [
            *(self._likeness(i, j, *side) if is_near else 0.0 for side in sides),
            math.exp(-abs(distance) / 3),
            abs(drift),
            math.tanh(distance / 6),
            BREAK in words[int(min(i, max(slot, 0))) + 1 : int(max(i, slot + 1))],
            before == BREAK,
            before in _BEFORE_AN_OBJECT,
            after == BREAK,
            after == "的",
            after == "自己",
            pronoun.is_quoted,
            len(pronoun.word) > 1,
            pronoun is self.chinese.written[0],
            pronoun is self.chinese.written[-1],
        ]

    def _likeness(self, i: int, j: int, chinese_step: int, english_step: int) -> float:
        """How well the words on one side of each translate each other. Nearer ones count more."""
        english = _beside(self._tokens, j, english_step)
        total = 0.0
        for far, word in enumerate(_beside(self.chinese.words, i, chinese_step)):
            if word not in PARTICLES and (known := self._table.get(word)):
                shares = (
                    math.sqrt(known[token]) * 0.75 ** (far + other)
                    for other, token in enumerate(english)
                    if token in known
                )
                total += max(shares, default=0.0)
        return total

    def _claims(self, index: int, k: int) -> list[float]:
        """How strongly other English pronouns claim the k-th written one."""
        person, own = self.chinese.written[k].person, self._affinities[index][k]
        agreeing, disagreeing, sole = 0.0, 0.0, 0.0
        for other, mention in enumerate(self.english.mentions):
            row = self._affinities[other]
            if other != index and mention.person == person:
                agreeing = max(agreeing, row[k])
                sole = max(sole, row[k] >= self._best(other, person))
            elif other != index:
                disagreeing = max(disagreeing, row[k])
        return [own, agreeing, disagreeing, sole, own - max(self._affinities[index])]

    def _best(self, index: int, person: Person) -> float:
        pairs = zip(self._affinities[index], self.chinese.written, strict=True)
        return max((affinity for affinity, x in pairs if x.person == person), default=0.0)

    def _person(self, index: int, person: Person) -> list[float]:
        """What speaks for a person, wherever in the two lines it stands."""
        mentions, own = self.english.mentions, self.english.mentions[index]
        written = [x for x in self.chinese.written if x.person == person]
        others = [x for x in mentions if x.person == person and x is not own]
        earlier = [own.position - x.position for x in others if x.position < own.position]
        later = [x.position - own.position for x in others if x.position > own.position]
        subjects = [x.person for x in mentions[:index] if x.form == "subject"]
        return [
            self._best(index, person),
            *(person == each for each in Person),
            bool(written),
            max(min(len(written) - len(others), 2), -2) / 2,
            any(x.is_quoted for x in written),
            any(x.position < self._slots[index] for x in written),
            bool(others),
            math.exp(-min(earlier, default=99) / 6),
            math.exp(-min(later, default=99) / 6),
            subjects[-1:] == [person],
            any(x.is_quoted == own.is_quoted for x in others),
            *self._context[person],
        ]

    def _shared(self, index: int) -> list[float]:
        mention, tokens = self.english.mentions[index], self._tokens
        j = mention.position
        ending = next((token for token in tokens[j:] if token in ".?!"), "")
        return [
            *(mention.form == form for form in Forms._fields),
            mention.is_quoted,
            index == 0,
            index == len(self.english.mentions) - 1,
            j == 0 or tokens[j - 1] in PUNCTUATION,
            ending == "?",
            math.log(len(tokens)) / 3,
            math.tanh(math.log(len(tokens) / max(len(self.chinese.words), 1))),
            len(self._links) / len(tokens),
            any(j + step in self._links for step in (-2, -1, 1, 2, 3)),
            math.tanh((len(self.english.mentions) - len(self.chinese.written)) / 3),
            any(map(self.english.is_name, range(max(j - 12, 0), min(j + 12, len(tokens))))),
            any(not person.gender for person in self.chinese.people),
            '"' in self.chinese.text or "“" in self.chinese.text or "”" in self.chinese.text,
            *self._signs,
        ]

    def _cues(self, index: int) -> list[int]:
        j, words = self.english.mentions[index].position, self.chinese.words
        before = [*map(_stem, self._tokens[max(j - 2, 0) : j])]
        before = ["."] * (2 - len(before)) + before
        after = [*map(_stem, self._tokens[j + 1 : j + 4]), ".", ".", "."]
        verb = next((word for word in after if len(word) > 3), "")
        slot = max(round(self._slots[index] + 0.01), 0)
        cues = (
            [before[1]],
            before,
            [after[0]],
            after[:2],
            [before[1], after[0]],
            [verb],
            words[slot : slot + 1],
            words[max(slot - 1, 0) : slot],
        )
        return [
            zlib.crc32(f"{kind} {' '.join(cue)}".encode()) % CUE_BUCKETS
            for kind, cue in enumerate(cues)
        ]


_PAIR_FEATURES = 23
_BEST_AFFINITY = 0


def _affinity(pair: Sequence[float]) -> float:
    """A rough sum, only for ranking. The network weighs the parts itself."""
    after, before, crossed, crossed_back, nearness, drift = pair[:6]
    return (after + before + 0.4 * (crossed + crossed_back) + nearness + 1 - drift) / 2


def _beside(words: Sequence[str], position: int, step: int) -> list[str]:
    """The next few words of the clause, nearest first."""
    found = []
    for index in range(position + step, position + step * (_REACH + 1), step):
        if not 0 <= index < len(words) or words[index] == BREAK or words[index] in PUNCTUATION:
            break
        found.append(words[index])
    return found


def _stem(word: str) -> str:
    """The same for "try" and "tries"."""
    return word if len(word) < 3 else word.rstrip("s").rstrip("e").rstrip("iy")


def _in_context(person: Person, line: ChineseLine, before: Sequence[ChineseLine]) -> list[float]:
    """Whether the line names someone of that gender, and how lately the lines before did."""

    def named(other: ChineseLine) -> list[Person | None]:
        return [GENDERED.get(x.gender or "") for x in other.people if x.kind != "pronoun"]

    latest = list(reversed(before))[:CONTEXT_LINES]
    written = [any(x.person == person for x in other.written) for other in latest]
    nouns = [person in named(other) for other in latest]
    here = Counter(named(line))
    is_gendered = person in GENDERED.values()
    return [
        bool(here[person]),
        is_gendered and any(here[other] for other in GENDERED.values() if other != person),
        0.7 ** written.index(True) if any(written) else 0.0,
        sum(written) / CONTEXT_LINES,
        0.7 ** nouns.index(True) if any(nouns) else 0.0,
    ]
