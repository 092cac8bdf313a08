"""The built-in table of Chinese words and their English translations."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache

from pronoun_mt.alignment.lexical import DEFAULT_LEXICON, LEXICON, LEXICON_KIND
from pronoun_mt.bundles.folders import open_model

Table = Mapping[str, Mapping[str, float]]


@cache
def load_table() -> Table:
    return dict(json.loads(open_model(DEFAULT_LEXICON, LEXICON_KIND).file(LEXICON).read_bytes()))


@cache
def ordinary_words() -> frozenset[str]:
    """English words that translate several Chinese ones, as few names do."""
    counts = Counter(word for translations in load_table().values() for word in translations)
    return frozenset(word for word, count in counts.items() if count > 2)
