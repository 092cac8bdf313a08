"""A pronoun's likely gender, from the phrases before it that it could stand for.

Each candidate gets a score, as does "none of them". The gender is the mean of theirs, weighted
by the softmax of those scores. Nothing here reads a word that agrees with the pronoun.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pronoun_mt.prediction.lexicon import FEMININE, MASCULINE
from pronoun_mt.prediction.postediting.agreement import is_impersonal, sentence_from
from pronoun_mt.prediction.postediting.inflections import Agreement, Inflections
from pronoun_mt.prediction.postediting.lines import Line, Pronoun, agreement_of
from pronoun_mt.prediction.postediting.word_classes import CLITICS, SENTENCE_ENDS
from pronoun_mt.prediction.postediting.words import Word

_MOST_CANDIDATES = 24
_MASCULINE_DETERMINERS = frozenset("le un ce cet du au quel aucun".split())
_FEMININE_DETERMINERS = frozenset("la une cette ma ta sa quelle aucune".split())
_PLURAL_DETERMINERS = frozenset(
    "les des ces aux mes tes ses nos vos leurs quelques plusieurs".split()
)
_DETERMINERS = _MASCULINE_DETERMINERS | _FEMININE_DETERMINERS | _PLURAL_DETERMINERS
_DEMONSTRATIVES = {
    "celui": "ms",
    "celle": "fs",
    "ceux": "mp",
    "celles": "fp",
    "une": "fs",
    "un": "ms",
}
_UNKNOWN_GENDER = 0.2  # the chance that it is feminine, for a name or "élève"


class Mention(NamedTuple):
    word: Word
    feminine: float
    plural: bool
    kind: str  # noun, name, list or pronoun
    traits: list[str]
    mended: Agreement | None = None  # what a pronoun was, before it was repaired


class Choice(NamedTuple):
    """What a pronoun may stand for."""

    candidates: list[tuple[Mention, list[str]]]  # with their features
    none: list[str]  # the features of the choice of none
    default: list[str]  # and of the gender in that case


def mentions_in(line: Line, inflections: Inflections) -> list[Mention]:
    """In order."""
    own = {pronoun.word: pronoun for pronoun in line.pronouns}
    found: dict[Word, Mention] = {}
    for word in line.words:
        traits = [f"relation={word.relation}"]
        agreement = own[word].agreement if word in own else agreement_of(word.text, "subject")
        if agreement and is_impersonal(line, word):
            continue
        if agreement:
            traits.append(f"pronoun for={line.english_of(word) if word in own else 'other'}")
            gender = float(agreement.gender == FEMININE)
            found[word] = Mention(word, gender, agreement.plural, "pronoun", traits)
        elif noun := _noun(line, word, inflections):
            found[word] = noun._replace(traits=traits + noun.traits)
    lists = []
    for word, first in list(found.items()):
        if others := [found[x] for x in word.dependants("conj") if x in found]:
            feminine = min(mention.feminine for mention in [first, *others])
            lists.append(Mention(others[-1].word, feminine, True, "list", first.traits[:1]))
            for mention in (first, *others):
                mention.traits.append("in a list")
                # A plural pronoun may mean this part, or the whole, which would be masculine.
                if mention.plural and mention.feminine > feminine:
                    found[mention.word] = mention._replace(feminine=_UNKNOWN_GENDER)
    return sorted([*found.values(), *lists], key=lambda mention: mention.word.index)


def _noun(line: Line, word: Word, inflections: Inflections) -> Mention | None:
    before = line.words[word.index - 1].text if word.index else ""
    determiner = next((child.text for child in word.dependants("det")), "")
    tag = inflections.nouns.get(word.text, "")
    if word.tag == "PRON":
        tag = _DEMONSTRATIVES.get(word.text.partition("-")[0], "")
    is_tagged_so = word.tag in ("NOUN", "PROPN")
    if not is_tagged_so and not (tag and (word.tag == "PRON" or before in _DETERMINERS)):
        return None
    determiner = determiner or (before if before in _DETERMINERS else "")
    gender, number = tag or "??"
    if gender == "?":
        gender = MASCULINE if determiner in _MASCULINE_DETERMINERS else gender
        gender = FEMININE if determiner in _FEMININE_DETERMINERS else gender
    plural = number == "p" or (number == "?" and determiner in _PLURAL_DETERMINERS)
    traits = [
        f"determiner={determiner if word.tag != 'PROPN' else bool(determiner)}",
        f"preposition={next((child.text for child in word.dependants('case')), '')}",
        f"head={word.head.tag if word.head else ''}",
        f"tag={word.tag}",
        f"known={bool(tag)},{gender != '?'}",
        f"aligned={bool(line.english_of(word))}",
        f"noun={word.text}",
        f"predicate={bool(word.dependants('cop'))}",
        f"relative={bool(word.dependants('acl:relcl'))}",
    ]
    feminine = {MASCULINE: 0.0, FEMININE: 1.0}.get(gender, _UNKNOWN_GENDER)
    return Mention(word, feminine, plural, "name" if word.tag == "PROPN" else "noun", traits)


def choice_for(line: Line, pronoun: Pronoun, mentions: Sequence[Sequence[Mention]]) -> Choice:
    """`mentions` has those of the lines before, and then of this one."""
    word, plural = pronoun.word, pronoun.agreement.plural
    use = f"{pronoun.role},{plural}"
    candidates: list[tuple[Mention, list[str]]] = []
    for distance, mention in _nearest_first(word, mentions):
        # For its own verb's subject, French would have "se".
        shares_verb = pronoun.role != "subject" and mention.word.head is word.head
        if mention.plural != plural or shares_verb:
            continue
        is_noun = mention.kind != "pronoun"
        features = [
            f"{mention.kind},{use}",
            f"distance={distance},{is_noun}",
            f"rank={min(len(candidates), 5)},{is_noun}",
            f"roles={mention.word.relation},{pronoun.role},{distance == 0},{is_noun}",
            *(f"{trait},{plural}" for trait in mention.traits),
            *mention.traits,
        ]
        if distance == 0:
            between = [x.text for x in line.words[mention.word.index + 1 : word.index]]
            features += [
                f"words between={min(len(between).bit_length(), 5)}",
                f"sentences between={min(sum(x in SENTENCE_ENDS for x in between), 2)}",
                f"same verb={mention.word.head is word.head},{word.follows_its_verb}",
            ]
        candidates.append((mention, features))
        if len(candidates) == _MOST_CANDIDATES:
            break
    context = _context(line, pronoun, use)
    return Choice(
        candidates,
        [f"none,{x}" for x in context],
        [f"default,{x}" for x in context],
    )


def _context(line: Line, pronoun: Pronoun, use: str) -> list[str]:
    """The words after it, which tell "il est lent" from "il est temps de partir"."""
    english = [x.lower() for x in line.english[pronoun.source + 1 :][:8]]
    french = [x.text for x in sentence_from(line, pronoun.word)[1:9] if x.text not in CLITICS]
    has_clause = not {"de", "d'", "que", "qu'", "si"}.isdisjoint(french[1:])
    is_extraposed = has_clause and not {"to", "that", "whether", "for", "if"}.isdisjoint(english)
    shape = f"{use},{has_clause},{is_extraposed}"
    return [
        use,
        f"shape={shape}",
        f"verb={shape},{french[0] if french else ''}",
        *(f"english={shape},{word}" for word in english[:3]),
    ]


def _nearest_first(
    word: Word, mentions: Sequence[Sequence[Mention]]
) -> Iterator[tuple[int, Mention]]:
    for distance, own in enumerate(reversed(mentions)):
        for mention in reversed(own):
            if distance or mention.word.index < word.index:
                yield distance, mention


def feminine_log_odds(choice: Choice, weights: Mapping[str, float]) -> float:
    def score(features: Sequence[str]) -> float:
        return sum(weights.get(feature, 0.0) for feature in features)

    options = [(score(choice.none), logistic(score(choice.default)))]
    options += [(score(own), x.feminine) for x, own in choice.candidates]
    feminine = sum(math.exp(value) * chance for value, chance in options)
    masculine = sum(math.exp(value) * (1 - chance) for value, chance in options)
    return math.log(feminine / masculine)


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
