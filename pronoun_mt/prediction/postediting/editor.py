"""Deciding which pronouns to change, from the predictor, the antecedents and the grammar."""

import itertools
import json
import logging
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.errors import FRENCH_PARSER_CURE, InputError
from pronoun_mt.prediction import formats
from pronoun_mt.prediction.classes import FRENCH, OTHER, class_of
from pronoun_mt.prediction.features import EARLIER_SENTENCES
from pronoun_mt.prediction.lexicon import FEMININE
from pronoun_mt.prediction.postediting import antecedents, inflections
from pronoun_mt.prediction.postediting.agreement import Clause, clause_of, is_impersonal
from pronoun_mt.prediction.postediting.antecedents import Choice, Mention, logistic
from pronoun_mt.prediction.postediting.edits import Edit, Postedited, edit_of
from pronoun_mt.prediction.postediting.lines import Line, Pronoun, read_lines, with_pronouns
from pronoun_mt.prediction.postediting.word_classes import SENTENCE_ENDS
from pronoun_mt.prediction.postediting.words import Word, has_parser, uninverted
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.task_files import PLACEHOLDER, Sentence

logger = logging.getLogger(__name__)

# The new pronoun's share of the probability that it and the old one have between them.
CONFIDENCE = 0.95
_SUGGESTION = 0.7
_PRIOR_WEIGHT = 0.5
_MIN_PROBABILITY = 0.05
_LINES_AT_ONCE = 1000
# These weigh log odds, and were chosen on the contrastive dev set.
_PREDICTOR_WEIGHT, _ANTECEDENT_WEIGHT, _DISAGREEMENT = 0.4, 0.9, 3.0
_TRUST_IN_WRITTEN, _LOST_TRUST = 1.5, 2.6
_NEAR = 4  # candidates
_NEUTRAL = ("solide", "solides")  # the predictor sees these in place of words that agree

Chances = Mapping[str, float]  # of each class


class _Verdict(NamedTuple):
    pronoun: Pronoun
    clause: Clause
    confidence: float  # in the other gender
    reason: str | None  # why it is only a suggestion


class Posteditor:
    def __init__(self, predictor: Predictor, confidence: float = CONFIDENCE) -> None:
        if formats.LEXICON not in predictor.bundle.manifest["files"]:
            raise InputError(
                f"{predictor.bundle.path} has no lexical table; use one from `train prediction`"
            )
        self.predictor, self.confidence = predictor, confidence
        self.table = with_pronouns(predictor.lexicon.translations)
        bundle = open_model(inflections.BUNDLE, inflections.KIND)
        self.inflections = inflections.Inflections(
            bundle.file(inflections.INFLECTIONS).read_bytes()
        )
        self._weights = json.loads(bundle.file(inflections.WEIGHTS).read_bytes())
        self._parses = has_parser()
        if not self._parses:
            logger.warning(
                "with no French parser, only subjects that nothing agrees with are mended. %s",
                FRENCH_PARSER_CURE,
            )

    def postedit(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Postedited]:
        """One result per English–French pair. A blank or `[doc]` English line ends a document."""
        scored = self._scored(read_lines(pairs, self.table, self._parses))
        for _, document in itertools.groupby(scored, lambda item: item[0].document):
            mentions: deque[list[Mention]] = deque(maxlen=EARLIER_SENTENCES + 1)
            for line, clauses, chances in document:
                mentions.append(antecedents.mentions_in(line, self.inflections))
                verdicts = list(self._verdicts(line, clauses, chances, mentions))
                edits = sorted(self._edits(line, verdicts, chances), key=lambda edit: edit.offset)
                applied = [edit for edit in edits if edit.reason is None]
                yield Postedited(line.text, applied, [edit for edit in edits if edit.reason])

    def _scored(
        self, lines: Iterator[Line]
    ) -> Iterator[tuple[Line, list[Clause], dict[Word, Chances]]]:
        """Each line, with its pronouns' clauses and the predictor's opinion of its slots."""
        context: list[Sentence] = []
        while block := list(itertools.islice(lines, _LINES_AT_ONCE)):
            clauses = [[clause_of(x, p, self.inflections) for p in x.pronouns] for x in block]
            sentences = list(map(_task_sentence, block, clauses))
            scores = self.predictor.scores([*context, *sentences], formats.INFLECTED, _PRIOR_WEIGHT)
            rows = iter(scores[sum(len(sentence.slots) for sentence in context) :].tolist())
            for line, own in zip(block, clauses, strict=True):
                found = (
                    dict(zip(FRENCH, map(math.exp, next(rows)), strict=True)) for _ in line.slots
                )
                yield line, own, dict(zip(line.slots, found, strict=True))
            context = sentences[-EARLIER_SENTENCES:]

    def _verdicts(
        self,
        line: Line,
        clauses: Sequence[Clause],
        chances: Mapping[Word, Chances],
        mentions: Sequence[list[Mention]],
    ) -> Iterator[_Verdict]:
        """For each pronoun that is in doubt. Its mention is updated for those that follow."""
        for pronoun, clause in zip(line.pronouns, clauses, strict=True):
            if is_impersonal(line, pronoun.word):
                continue
            choice = antecedents.choice_for(line, pronoun, mentions)
            chance = chances.get(pronoun.word)
            against = (
                self._log_odds_against(pronoun, choice, chance) + _DISAGREEMENT * clause.disagrees
            )
            # A translator that has just got this gender wrong has lost its claim to our trust.
            follows_repair = any(
                x.mended == pronoun.agreement for x, _ in choice.candidates[:_NEAR]
            )
            is_sure = logistic(against + _LOST_TRUST * follows_repair) >= self.confidence
            is_sure &= against > 0 and not _may_be_impersonal(pronoun, chance)
            reason = clause.obstacle or (None if is_sure else "not confident enough")
            if not pronoun.agreement.plural and line.may_be_a_person(pronoun):
                reason = "it may translate a pronoun for a person"
            if is_sure or logistic(against) >= _SUGGESTION:
                yield _Verdict(pronoun, clause, logistic(against), reason)

            belief = logistic(
                against + (-_TRUST_IN_WRITTEN if reason else _LOST_TRUST * follows_repair)
            )
            feminine = 1 - belief if pronoun.agreement.gender == FEMININE else belief
            mended = None if reason else pronoun.agreement
            mentions[-1][:] = [
                x._replace(feminine=feminine, mended=mended) if x.word is pronoun.word else x
                for x in mentions[-1]
            ]

    def _log_odds_against(self, pronoun: Pronoun, choice: Choice, chance: Chances | None) -> float:
        """Of the other gender. The predictor knows only subjects, and antecedents need a parser."""
        predicted = _log_odds(chance, pronoun.opposite, pronoun.word.text) if chance else 0.0
        if not self._parses:
            return predicted
        feminine = antecedents.feminine_log_odds(choice, self._weights)
        found = -feminine if pronoun.agreement.gender == FEMININE else feminine
        return _PREDICTOR_WEIGHT * predicted + _ANTECEDENT_WEIGHT * found if chance else found

    def _edits(
        self, line: Line, verdicts: Sequence[_Verdict], chances: Mapping[Word, Chances]
    ) -> Iterator[Edit]:
        changed = {verdict.pronoun.word for verdict in verdicts if verdict.reason is None}
        verdicts = [
            x._replace(reason=f'another "{x.pronoun.word.text}" may refer to the same thing')
            if x.reason is None and _is_repeated(line, x.pronoun, changed)
            else x
            for x in verdicts
        ]
        taken: set[Word] = set()
        # Repairs come first, so that a suggestion can't claim a word that one of them needs.
        for pronoun, clause, confidence, reason in sorted(verdicts, key=lambda x: bool(x.reason)):
            for word, new in {pronoun.word: pronoun.opposite, **clause.changes}.items():
                if word not in taken:
                    yield edit_of(line, word, new, confidence, reason)
                taken.add(word)
        opposites = {pronoun.word: pronoun.opposite for pronoun in line.pronouns}
        for word, chance in chances.items():
            old, best = class_of(word.text) or OTHER, max(FRENCH[:-1], key=chance.__getitem__)
            if word in taken or best in (old, opposites.get(word)) or is_impersonal(line, word):
                continue
            confidence = logistic(_log_odds(chance, best, old))
            if chance[best] > 0.5 and confidence >= self.confidence:
                yield edit_of(
                    line, word, best, confidence, "the words around it may have to change"
                )


def _log_odds(chance: Chances, one: str, other: str) -> float:
    return math.log((chance[one] + 1e-9) / (chance[other] + 1e-9))


def _may_be_impersonal(pronoun: Pronoun, chance: Chances | None) -> bool:
    """Then "elle" is unlikely, however much likelier it is than the "il" that should be "ce"."""
    return pronoun.word.text == "il" and chance is not None and chance["elle"] < _MIN_PROBABILITY


def _is_repeated(line: Line, pronoun: Pronoun, changed: set[Word]) -> bool:
    """Whether its sentence would be left with the same pronoun in the old gender."""
    sentences = itertools.groupby(line.words, lambda word: word.text in SENTENCE_ENDS)
    own = next(words for _, run in sentences if pronoun.word in (words := list(run)))
    by_word = {other.word: other for other in line.pronouns}
    return any(
        word.text == pronoun.word.text
        and word not in changed
        and line.english_of(word) not in ("he", "she", "there")
        and (word in by_word or pronoun.role == "subject")
        and not is_impersonal(line, word)
        for word in own
    )


def _task_sentence(line: Line, clauses: Sequence[Clause]) -> Sentence:
    """The line as the predictor reads it, with nothing left that gives the old gender away."""
    spelt = {word: word.text for word in uninverted(line.words)}
    for pronoun, clause in zip(line.pronouns, clauses, strict=True):
        spelt |= dict.fromkeys(clause.changes, _NEUTRAL[pronoun.agreement.plural])
        before = line.words[max(pronoun.word.index - 1, 0)]
        if pronoun.role == "subject" and before.text in ("s'", "si"):
            spelt[before] = "que"
    spelt |= {word: f"{PLACEHOLDER}{line.links[word.index]}" for word in line.slots}
    links = ((line.links[x.index], j) for j, x in enumerate(spelt) if x.index in line.links)
    alignment = " ".join(f"{i}-{j}" for i, j in links)
    return Sentence(line.english, list(spelt.values()), alignment, str(line.document))
