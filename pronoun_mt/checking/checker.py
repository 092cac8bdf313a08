"""`Checker`: the findings for lines of Chinese and their English."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking import pronouns
from pronoun_mt.checking.chinese import ChineseLine
from pronoun_mt.checking.english import EnglishLine
from pronoun_mt.checking.features import CONTEXT_LINES, LinePair
from pronoun_mt.checking.findings import Finding
from pronoun_mt.checking.lexicon import load_table
from pronoun_mt.checking.losses import lost_findings
from pronoun_mt.checking.network import SourceNetwork
from pronoun_mt.recovery.decoding import describe_slot
from pronoun_mt.recovery.protocol import NO_PRONOUN, Slots
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.chunks import Chunk, cut_chunks
from pronoun_mt.text.segment import Gap, Segment, ends_document, has_chinese

# Aligning a pair takes time in the product of its lengths.
MAX_CHINESE, MAX_ENGLISH = 2_000, 10_000
_LEAST_MISSING = 0.02


def is_too_long(chinese: str, english: str) -> bool:
    return len(chinese) > MAX_CHINESE or len(english) > MAX_ENGLISH


def likely_slots(recoverer: Recoverer, chunk: Chunk, slots: Slots) -> list[list[Gap]]:
    """For each line, every place where a pronoun may be missing, with its candidates."""
    found: list[list[Gap]] = [[] for _ in chunk.lines]
    rows = np.flatnonzero(slots.probabilities[:, NO_PRONOUN] < 1 - _LEAST_MISSING).tolist()
    for line, own in itertools.groupby(rows, lambda row: int(slots.lines[row])):
        labels = recoverer.labels_for(chunk, line)
        found[line] = [
            describe_slot(int(slots.offsets[row]), slots.probabilities[row].tolist(), labels)
            for row in own
        ]
    return found


def slots_of(recoverer: Recoverer, lines: Iterable[Segment]) -> Iterator[list[Gap]]:
    for chunk in cut_chunks(lines, recoverer.context):
        yield from likely_slots(recoverer, chunk, recoverer.score(chunk))


class Checker:
    def __init__(self, settings: pronouns.Settings | None = None) -> None:
        self.settings = settings or pronouns.Settings()
        self._network, self._table = SourceNetwork(), load_table()

    def check(
        self,
        lines: Iterable[tuple[Segment, str, Sequence[Gap]]],
        cast: Cast,
        before: Sequence[Segment] = (),
    ) -> Iterator[list[Finding]]:
        """Give each line's findings, in the order of the English.

        Args:
            lines: Each line of Chinese, with its English and its `likely_slots`. A blank or
                `[doc]` line ends a document.
            cast: The people and terms.
            before: The lines before the first, as context.
        """
        context = ((line, "", ()) for line in before[-CONTEXT_LINES:])
        judged = self.judged(itertools.chain(context, lines), cast)
        for line, pair, judgements in itertools.islice(judged, len(before[-CONTEXT_LINES:]), None):
            found = []
            if pair:
                found += pronouns.findings_of(pair, judgements, self.settings)
                found += lost_findings(line.text, pair.english, cast)
            yield sorted(found, key=lambda finding: finding.offset)

    def judged(
        self, lines: Iterable[tuple[Segment, str, Sequence[Gap]]], cast: Cast
    ) -> Iterator[tuple[Segment, LinePair | None, list[pronouns.Judgement]]]:
        """The verdict on every pronoun. A line that can't be checked has no pair."""
        before: deque[ChineseLine] = deque(maxlen=CONTEXT_LINES)
        for line, english, slots in lines:
            if ends_document(line.text):
                before.clear()
            if not has_chinese(line.text) or is_too_long(line.text, english):
                yield line, None, []
                continue
            chinese, context = ChineseLine(line, cast), list(before)
            before.append(chinese)
            if not english.strip() or english == line.text or not chinese.words:
                yield line, None, []
                continue
            pair = LinePair(chinese, EnglishLine(english), context, self._table)
            judgements = pronouns.judge(pair, context, slots, self._network, self.settings)
            yield line, pair, list(judgements)
