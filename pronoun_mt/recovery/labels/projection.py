"""Labels for one Chinese line, from the pronouns of its English translation."""

from collections.abc import Sequence

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.alignment.pronouns import THEY, YOU, AlignedPair, dropped_mentions
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.recovery.labels.placement import place
from pronoun_mt.text.mentions import Role
from pronoun_mt.text.segment import Pronoun
from pronoun_mt.text.segmentation import Words


def project(
    chinese: Words,
    english: Sequence[str],
    alignment: Alignment,
    model: LanguageModel | None,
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


def _specific(pronoun: str, lines: Sequence[Sequence[str]]) -> str:
    """English "you" and "they" say less than Chinese does, so follow the nearest overt form."""
    choices: Sequence[str]
    if pronoun == "你":
        choices, lines = YOU, lines[:3]
    elif pronoun == "他们":
        choices = THEY
    else:
        return pronoun
    overt = next((word for line in lines for word in line if word in choices), pronoun)
    return overt.replace("您", "你")
