"""Which of an English line's pronouns its Chinese has, and which it drops."""

from collections.abc import Sequence
from dataclasses import dataclass

from pronoun_mt.alignment.aligner import Alignment
from pronoun_mt.text.english import PUNCTUATION
from pronoun_mt.text.mentions import Mention, mentions
from pronoun_mt.text.segmentation import BREAK

_REACH = 5  # English words searched for a link
# These align with anything, English punctuation most of all, so they anchor nothing.
PARTICLES = frozenset([BREAK, *"的了吗吧呢啊啦呀嘛"])
THEY = ("他们", "她们", "它们")
YOU = ("你", "您", "你们", "您们")
# The Chinese words that can stand for each English pronoun.
_COUNTERPARTS = {
    "我": ("我", "俺"),
    "我们": ("我们", "咱们", "咱"),
    "你": YOU,
    "你们": YOU,
    "他": ("他",),
    "她": ("她",),
    "它": ("它",),
    "他们": THEY,
}
_OVERT = frozenset(word for words in _COUNTERPARTS.values() for word in words)
_STAND_INS = _OVERT | {"自己", "大家", "人家", "各位"}
_DEMONSTRATIVES = frozenset("这 那 这个 那个 这样 那样 这些 那些 这事".split())


@dataclass(frozen=True)
class AlignedPair:
    chinese: Sequence[str]
    english: Sequence[str]
    alignment: Alignment

    def expected_slot(self, position: int) -> float:
        """Roughly where an English word falls in the Chinese, going by its linked neighbours."""
        links = self.alignment.sure
        for distance in range(1, len(self.english)):
            if position + distance in links:
                return links[position + distance] - 0.5
            if position - distance in links:
                return links[position - distance] + 0.5
        return position * len(self.chinese) / len(self.english)

    def anchors(self, position: int, step: int) -> list[int]:
        """The Chinese words linked to the English ones on one side, nearest first."""
        neighbours = []
        for other in range(position + step, position + step * (_REACH + 1), step):
            if not 0 <= other < len(self.english) or self.english[other] in PUNCTUATION:
                break
            neighbours.append(other)
        for links in self.alignment:
            linked = [links[other] for other in neighbours if other in links]
            if anchors := [index for index in linked if self.chinese[index] not in PARTICLES]:
                return anchors
        return []

    def clause(self, index: int) -> range:
        """The slots of the Chinese clause that holds a word."""
        start = end = index
        while start > 0 and self.chinese[start - 1] != BREAK:
            start -= 1
        while end < len(self.chinese) and self.chinese[end] != BREAK:
            end += 1
        return range(start, end + 1)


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
