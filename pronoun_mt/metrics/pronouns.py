"""Which of a line's dropped pronouns a translation has: the counts behind aZPT."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.alignment.lexical import DEFAULT_LEXICON, LEXICON, LEXICON_KIND, align_with_table
from pronoun_mt.alignment.pronouns import PARTICLES, AlignedPair, dropped_mentions
from pronoun_mt.bundles.folders import open_model
from pronoun_mt.metrics.translation import PronounCounts
from pronoun_mt.text.mentions import mentions, tokenise
from pronoun_mt.text.pronouns import PERSONAL
from pronoun_mt.text.segment import Pronoun, Segment
from pronoun_mt.text.segmentation import segment

WINDOW = 2  # tokens on either side of the aligned position
MAX_LENGTH = 2000  # characters; aligning a pair takes time in the product of its lengths

_YOU, _THEY = ("you", "you", "your yours"), ("they", "them 'em", "their theirs")
_FORMS = {  # subject, object, possessive
    "我": ("i", "me", "my mine"),
    "他": ("he", "him", "his"),
    "她": ("she", "her", "her hers"),
    "它": ("it", "it", "its"),
    "我们": ("we us", "us", "our ours"),  # "let's" is tokenised as "let us"
    **dict.fromkeys(("你", "你们"), _YOU),
    **dict.fromkeys(("他们", "她们", "它们"), _THEY),
}


class Verdict(NamedTuple):
    """One line's dropped pronouns, each with the English word that stands for it, if one does."""

    pronouns: list[tuple[Pronoun, str | None]]
    given: int  # English pronouns that no written Chinese one accounts for

    def counts(self, only: str | None = None) -> PronounCounts:
        words = [word for p, word in self.pronouns if only in (None, p.pronoun)]
        return PronounCounts(len(words), self.given, sum(word is not None for word in words))


class PronounJudge:
    """Aligns with a fixed table, so that a score doesn't depend on what else is scored."""

    def __init__(self) -> None:
        bundle = open_model(DEFAULT_LEXICON, LEXICON_KIND)
        self._table = json.loads(bundle.file(LEXICON).read_bytes())
        checksum = bundle.checksums(LEXICON)[LEXICON]
        self.signature = f"aligner:{checksum[:8]}|window:{WINDOW}"

    def align(self, chinese: Sequence[str], english: Sequence[str]) -> Alignment:
        alignment = align_with_table(chinese, english, self._table)
        # A link between pronouns is a guess among equals. Without it, each claims the nearest.
        pronouns = {mention.position for mention in mentions(english)}
        links = {
            j: i
            for j, i in alignment.sure.items()
            if j not in pronouns or chinese[i] not in PERSONAL
        }
        return alignment._replace(sure=links)

    def judge(self, gold: Segment, translation: str) -> Verdict:
        chinese, english = segment(gold.text), tokenise(translation)
        pair = AlignedPair(chinese.words, english, self.align(chinese.words, english))
        pronouns, links = {mention.position for mention in mentions(english)}, pair.alignment.sure
        spare = {mention.position for mention in dropped_mentions(pair)}
        anchors = {
            i: j for j, i in links.items() if j not in pronouns and pair.chinese[i] not in PARTICLES
        }
        verdict = Verdict([], given=len(spare))
        for pronoun in gold.pronouns:
            if forms := _english_forms(pronoun):
                slot = sum(start < pronoun.offset for start in chinese.offsets)
                first, last = _aligned_span(slot, anchors, len(english))
                matches = (j for j in sorted(spare) if first <= j <= last and english[j] in forms)
                match = next(matches, None)
                spare.discard(match)
                verdict.pronouns.append((pronoun, None if match is None else english[match]))
        return verdict


def _english_forms(pronoun: Pronoun) -> Sequence[str]:
    """None for a reflexive, a demonstrative or an abstract type, which aren't scored."""
    person = pronoun.pronoun.removesuffix("的").replace("您", "你")
    if person not in _FORMS:
        return ()
    subject, object_, possessive = _FORMS[person]
    if pronoun.pronoun.endswith("的") or pronoun.role in ("Pa", "P"):
        return possessive.split()
    return {"S": subject, "O": object_}.get(pronoun.role, f"{subject} {object_}").split()


def _aligned_span(slot: int, anchors: dict[int, int], length: int) -> tuple[int, int]:
    """Between the translations of the slot's nearest linked neighbours, and the window beyond."""
    before = max((index for index in anchors if index < slot), default=None)
    after = min((index for index in anchors if index >= slot), default=None)
    ends = (
        0 if before is None else anchors[before] + 1,
        length - 1 if after is None else anchors[after] - 1,
    )
    return min(ends) - WINDOW, max(ends) + WINDOW
