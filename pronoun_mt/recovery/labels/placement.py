"""Where a dropped pronoun goes: the alignment narrows it down, and a language model chooses."""

from collections.abc import Sequence

from pronoun_mt.alignment.pronouns import AlignedPair
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.text.english import AUXILIARIES
from pronoun_mt.text.mentions import Mention, Role
from pronoun_mt.text.pronouns import PERSONAL
from pronoun_mt.text.segmentation import BREAK

# In log10 units, against the language model's score.
_CLAUSE_START_BONUS = 1.0
_CLAUSE_END_BONUS = 0.5
_DISTANCE_PENALTY = 0.5
# A subject follows these, although English may have no word for them.
_CONJUNCTIONS = frozenset(
    "但 但是 可是 不过 而且 所以 因为 如果 要是 虽然 否则 然后 那 那么".split()
)
# These lean on the verb after them, and nothing comes in between.
_PREVERBAL = frozenset("不 别 少 就 都 也 还 才 又 再 很 只 会 能 已经".split())

Bonuses = dict[int, float]  # the candidate slots


def place(
    pair: AlignedPair, mention: Mention, pronoun: str, model: LanguageModel | None
) -> int | None:
    """The slot, or None where the pronoun's whole phrase went untranslated."""
    bonuses = _CANDIDATES[mention.role](pair, mention.position)
    inserted = [pronoun, "的"] if mention.role is Role.POSSESSIVE else [pronoun]

    def score(slot: int) -> float:
        words = [*pair.chinese[:slot], *inserted, *pair.chinese[slot:]]
        return bonuses[slot] + (model.score(words) if model else 0)

    return max((slot for slot in bonuses if _is_open(pair.chinese, slot)), key=score, default=None)


def _is_open(words: Sequence[str], slot: int) -> bool:
    before, after = words[slot - 1] if slot else "", words[slot] if slot < len(words) else ""
    # Just before another pronoun means that the translator turned the sentence round.
    return before not in _PREVERBAL and after not in PERSONAL


def _subject_slots(pair: AlignedPair, position: int) -> Bonuses:
    if after := pair.anchors(position, +1):
        clause = pair.clause(after[0])
        last = min(index for index in after if index in clause)
    elif position == 0 and BREAK not in pair.chinese:
        clause, last = pair.clause(0), 0
    else:
        return {}
    first = clause.start
    # The subject of a later English clause comes after the words of the one before.
    before = [index for index in pair.anchors(position, -1) if first <= index < last]
    if before and pair.english[position - 1] not in AUXILIARIES:
        first = before[0] + 1
    while first > clause.start and pair.chinese[first - 1] in _PREVERBAL:
        first -= 1
    if pair.chinese[first] in _CONJUNCTIONS and first + 1 < clause[-1]:
        first += 1
    return {
        slot: _CLAUSE_START_BONUS * (slot == first) for slot in range(first, max(first, last) + 1)
    }


def _object_slots(pair: AlignedPair, position: int) -> Bonuses:
    verbs = pair.anchors(position, -1)
    if not verbs:
        return {}
    slots = range(verbs[0] + 1, pair.clause(verbs[0]).stop)
    return {
        slot: _CLAUSE_END_BONUS * (slot == slots[-1]) - _DISTANCE_PENALTY * (slot - verbs[0])
        for slot in slots
    }


def _possessive_slots(pair: AlignedPair, position: int) -> Bonuses:
    # The possessive itself is often linked to its noun, as in "my God" and 天啊.
    nouns = pair.anchors(position, +1) or pair.anchors(position - 1, +1)
    if not nouns:
        return {}
    slots = range(pair.clause(nouns[0]).start, nouns[0] + 1)
    return {slot: -_DISTANCE_PENALTY * (nouns[0] - slot) for slot in slots}


_CANDIDATES = {
    Role.SUBJECT: _subject_slots,
    Role.OBJECT: _object_slots,
    Role.POSSESSIVE: _possessive_slots,
}
