"""Labels for one Chinese line, from the pronouns of its English translation."""

from collections.abc import Sequence

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.recovery.labels.placement import AlignedPair, place
from pronoun_mt.text.mentions import Mention, Role, mentions
from pronoun_mt.text.segment import Pronoun
from pronoun_mt.text.segmentation import Words

_THEY = ("他们", "她们", "它们")
_YOU = ("你", "您", "你们", "您们")
# The Chinese words that can stand for each English pronoun.
_COUNTERPARTS = {
    "我": ("我", "俺"),
    "我们": ("我们", "咱们", "咱"),
    "你": _YOU,
    "你们": _YOU,
    "他": ("他",),
    "她": ("她",),
    "它": ("它",),
    "他们": _THEY,
}
_OVERT = frozenset(word for words in _COUNTERPARTS.values() for word in words)
_STAND_INS = _OVERT | {"自己", "大家", "人家", "各位"}
_DEMONSTRATIVES = frozenset("这 那 这个 那个 这样 那样 这些 那些 这事".split())


def project(
    chinese: Words,
    english: Sequence[str],
    alignment: Alignment,
    model: LanguageModel,
    nearby: Sequence[Sequence[str]] = (),
) -> tuple[Pronoun, ...]:
    """`nearby` is the words of neighbouring lines, nearest first: they settle number and gender."""
    pair = AlignedPair(chinese.words, english, alignment)
    labels: dict[int, str] = {}
    for mention in dropped_mentions(pair):
        pronoun = _specific(mention.pronoun, [chinese.words, *nearby])
        slot = place(pair, mention, pronoun, model)
        if slot is not None:
            labels.setdefault(slot, pronoun + "的" * (mention.role is Role.POSSESSIVE))
    return tuple(Pronoun(chinese.offsets[slot], labels[slot]) for slot in sorted(labels))


def dropped_mentions(pair: AlignedPair) -> list[Mention]:
    """The English pronouns left over once each Chinese one has claimed its own."""
    free = {index for index, word in enumerate(pair.chinese) if word in _OVERT}
    unlinked = []
    for mention in mentions(pair.english):
        linked = pair.alignment.sure.get(mention.position)
        word = "" if linked is None else pair.chinese[linked]
        if word in _STAND_INS:
            free.discard(linked)
        elif not (mention.pronoun == "它" and word in _DEMONSTRATIVES):
            unlinked.append(mention)
    for index in sorted(free):
        rivals = [m for m in unlinked if pair.chinese[index] in _COUNTERPARTS[m.pronoun]]
        if rivals:
            distances = [abs(pair.expected_slot(m.position) - index) for m in rivals]
            unlinked.remove(rivals[distances.index(min(distances))])
    return unlinked


def _specific(pronoun: str, lines: Sequence[Sequence[str]]) -> str:
    """English "you" and "they" say less than Chinese does, so follow the nearest overt form."""
    choices: Sequence[str]
    if pronoun == "你":
        choices, lines = _YOU, lines[:3]
    elif pronoun == "他们":
        choices = _THEY
    else:
        return pronoun
    overt = next((word for line in lines for word in line if word in choices), pronoun)
    return overt.replace("您", "你")
