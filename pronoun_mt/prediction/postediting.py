"""Correcting the French for "it" and "they" in ordinary text."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pronoun_mt.alignment.lexical import align_with_table
from pronoun_mt.errors import InputError
from pronoun_mt.prediction import formats, grammar
from pronoun_mt.prediction.classes import FRENCH as CLASSES
from pronoun_mt.prediction.classes import OTHER, class_of
from pronoun_mt.prediction.features import EARLIER_SENTENCES
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.slots import SOURCE_PRONOUNS
from pronoun_mt.prediction.task_files import PLACEHOLDER, Sentence
from pronoun_mt.prediction.tokenisation import ENGLISH, FRENCH, tokenise
from pronoun_mt.text.segment import ends_document

# The new pronoun's share of the probability that it and the old one have between them.
CONFIDENCE = 0.95
MAX_TOKENS = 1000
_SUGGESTION = 0.7
_PRIOR_WEIGHT = 0.5
_MIN_PROBABILITY = 0.1
_LINES_AT_ONCE = 1000
_INVERTED = re.compile(r"(.+?)(?:-t)?-(ils?|elles?)", re.IGNORECASE)
# Task files hide these behind placeholders, so the table that was counted from them has none.
_PRONOUN_TRANSLATIONS = {
    "it": {"il": 0.5, "elle": 0.5, "c'": 0.5, "ça": 0.4, "cela": 0.4, "ce": 0.2},
    "they": {"ils": 0.8, "elles": 0.8, "on": 0.2, "c'": 0.1, "ce": 0.1},
}
_PEOPLE = {"il": ("he",), "elle": ("she", "her")}


class Edit(NamedTuple):
    offset: int
    old: str
    new: str
    probability: float
    reason: str | None = None  # why it is only a suggestion

    def record(self) -> dict[str, Any]:
        record = self._replace(probability=round(self.probability, 4))._asdict()
        return {key: value for key, value in record.items() if value is not None}


class Postedited(NamedTuple):
    text: str
    edits: list[Edit]
    suggestions: list[Edit]

    @property
    def edited(self) -> str:
        text = self.text
        for edit in reversed(self.edits):
            text = text[: edit.offset] + edit.new + text[edit.offset + len(edit.old) :]
        return text

    def to_json(self) -> str:
        record = {
            "text": self.text,
            "edited": self.edited,
            "edits": [edit.record() for edit in self.edits],
            "suggestions": [edit.record() for edit in self.suggestions],
        }
        return json.dumps(record, ensure_ascii=False)


@dataclass
class _Line:
    text: str
    sentence: Sentence
    words: list[str] = field(default_factory=list)  # lower-cased, with inversions split
    starts: list[int] = field(default_factory=list)
    pronouns: list[int] = field(default_factory=list)  # each slot's place in `words`


class Posteditor:
    def __init__(self, predictor: Predictor, confidence: float = CONFIDENCE) -> None:
        if formats.LEXICON not in predictor.bundle.manifest["files"]:
            raise InputError(
                f"{predictor.bundle.path} has no lexical table; use one from `train prediction`"
            )
        self.predictor, self.confidence = predictor, confidence
        lexicon = predictor.lexicon
        self.table = lexicon.translations | _PRONOUN_TRANSLATIONS
        self.vocabulary = {*lexicon.target, *(word for row in self.table.values() for word in row)}

    def postedit(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Postedited]:
        """One result per English–French pair. A blank or `[doc]` English line ends a document."""
        lines, context = self._analyse(pairs), list[_Line]()
        while block := list(itertools.islice(lines, _LINES_AT_ONCE)):
            sentences = [line.sentence for line in (*context, *block)]
            scores = self.predictor.scores(sentences, formats.INFLECTED, _PRIOR_WEIGHT)
            rows = iter(np.exp(scores[sum(len(line.pronouns) for line in context) :]).tolist())
            for line in block:
                proposals = [
                    self._propose(line, position, next(rows)) for position in line.pronouns
                ]
                edits = list(filter(None, proposals))
                applied = [edit for edit in edits if edit.reason is None]
                yield Postedited(line.text, applied, [edit for edit in edits if edit.reason])
            context = block[-EARLIER_SENTENCES:]

    def _analyse(self, pairs: Iterable[tuple[str, str]]) -> Iterator[_Line]:
        document = 0
        for number, (english, french) in enumerate(pairs, 1):
            document += ends_document(english)
            source = [] if ends_document(english) else tokenise(english, ENGLISH)
            words, starts = _french_words(french) if source else ([], [])
            if max(len(source), len(words)) > MAX_TOKENS:
                raise InputError(
                    f"line {number}: over {MAX_TOKENS} tokens; split it into sentences"
                )
            lowered = [word.lower() for word in source]
            links = align_with_table(lowered, words, self.table).sure
            pronouns = [
                j
                for j, i in sorted(links.items())
                if lowered[i] in SOURCE_PRONOUNS and class_of(words[j]) not in (None, OTHER)
            ]
            target = [
                f"{PLACEHOLDER}{links[j]}" if j in pronouns else w for j, w in enumerate(words)
            ]
            for j in pronouns:
                # "s'" before "il" would give the answer away.
                if j and words[j - 1] in ("s'", "si") and words[j] in grammar.OPPOSITE:
                    target[j - 1] = "que"
            alignment = " ".join(f"{i}-{j}" for j, i in links.items())
            yield _Line(
                french, Sentence(source, target, alignment, str(document)), words, starts, pronouns
            )

    def _propose(self, line: _Line, position: int, probabilities: Sequence[float]) -> Edit | None:
        word, chance = line.words[position], dict(zip(CLASSES, probabilities, strict=True))
        old = class_of(word) or OTHER

        def confidence(new: str) -> float:
            return chance[new] / (chance[new] + chance[old] + 1e-12)

        opposite = grammar.OPPOSITE.get(old)
        best = max(CLASSES[:-1], key=chance.__getitem__)
        if (
            opposite
            and confidence(opposite) >= min(_SUGGESTION, self.confidence)
            and chance[opposite] >= _MIN_PROBABILITY
        ):
            reason = self._obstacle(line, position)
            if reason is None and confidence(opposite) < self.confidence:
                reason = "not confident enough"
            return _edit(line, position, opposite, confidence(opposite), reason)
        if best != old and chance[best] > 0.5 and confidence(best) >= self.confidence:
            return _edit(
                line, position, best, confidence(best), "the words around it may have to change"
            )
        return None

    def _obstacle(self, line: _Line, position: int) -> str | None:
        people = set(_PEOPLE.get(line.words[position], ()))
        if people.intersection(word.lower() for word in line.sentence.source):
            return "it may translate a pronoun for a person"
        return grammar.obstacle(line.words, position, self.vocabulary)


def _french_words(text: str) -> tuple[list[str], list[int]]:
    words, starts = [], []
    for token in FRENCH.finditer(text):
        inverted = _INVERTED.fullmatch(token[0])
        for start, end in (
            (inverted.span(1), inverted.span(2)) if inverted else ((0, len(token[0])),)
        ):
            words.append(token[0][start:end].lower().replace("’", "'"))
            starts.append(token.start() + start)
    return words, starts


def _edit(line: _Line, position: int, new: str, probability: float, reason: str | None) -> Edit:
    start = line.starts[position]
    end = start + len(line.words[position])
    before = line.words[position - 1] if position else ""
    # "Si" elides before "il" and "ils" alone.
    if before == "s'" and not new.startswith("il"):
        start, new = line.starts[position - 1], f"si {new}"
    elif before == "si" and new.startswith("il"):
        start, new = line.starts[position - 1], f"s{'’' if '’' in line.text else chr(39)}{new}"
    old = line.text[start:end]
    new = new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
    return Edit(start, old, new, probability, reason)
