"""Aligning one sentence pair with a lexical table, where there is no corpus to learn from."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from pronoun_mt.alignment.aligner import Alignment, Links

# The bundle with the built-in Chinese → English table.
LEXICON_KIND, DEFAULT_LEXICON, LEXICON = "lexicon", "zh-en-lexicon", "lexicon.json"

_SAME_STEM = 0.3  # names, numbers and cognates, which the table may not have
_TENSION = 4.0
_MIN_SCORE = 0.004
_MIN_LINKS, _MIN_PROBABILITY = 3, 0.01


def align_with_table(
    source: Sequence[str], target: Sequence[str], table: Mapping[str, Mapping[str, float]]
) -> Alignment:
    """Competitive linking of lower-cased tokens: the likeliest links first, near the diagonal."""
    scored = []
    for i, word in enumerate(source):
        translations = table.get(word, {})
        for j, other in enumerate(target):
            probability = translations.get(other) or _SAME_STEM * (
                word[:5] == other[:5] and len(word) > 2
            )
            if probability:
                # The floor keeps a line of a few words from ruling out every reordering.
                gap = abs((i + 0.5) * len(target) / len(source) - j - 0.5) / max(len(target), 12)
                scored.append((probability * math.exp(-_TENSION * gap), i, j))
    links: Links = {}
    used: set[int] = set()
    for score, i, j in sorted(scored, reverse=True):
        if score >= _MIN_SCORE and i not in used and j not in links:
            links[j] = i
            used.add(i)
    return Alignment(links, links)


def lexical_table(links: Counter[tuple[str, str]]) -> dict[str, dict[str, float]]:
    """Source word → target word → probability, from counts of links."""
    totals: Counter[str] = Counter()
    for (source, _), count in links.items():
        totals[source] += count
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (source, target), count in links.items():
        if count >= max(_MIN_LINKS, _MIN_PROBABILITY * totals[source]):
            table[source][target] = round(count / totals[source], 3)
    return dict(table)
