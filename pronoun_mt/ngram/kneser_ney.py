"""Interpolated modified Kneser-Ney (Chen and Goodman, 1998) in NumPy, written as ARPA.

The `kenlm` package only queries models. Building them here saves users from compiling `lmplz`.
"""

import itertools
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.documents.writing import write_lines

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_SPECIALS = ("<unk>", "<s>", "</s>")
_UNKNOWN, _START, _END = range(3)
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


@dataclass
class _Table:
    """The distinct n-grams of one order. `prefix` and `suffix` index the order below."""

    prefix: Ints
    suffix: Ints
    last_word: Ints
    count: Ints
    opens_sentence: NDArray[np.bool_]
    kept: NDArray[np.bool_]


def write_arpa(sentences: Iterable[Sequence[str]], order: int, path: Path, prune: int = 0) -> None:
    """Estimate a model, less the n-grams above unigrams that occur at most `prune` times.

    Tokens must hold no white space.
    """
    vocabulary = {word: index for index, word in enumerate(_SPECIALS)}
    stream = array("q")
    for sentence in sentences:
        stream.append(_START)
        stream.extend(
            vocabulary.setdefault(word, len(vocabulary))
            for word in sentence
            if word not in _SPECIALS
        )
        stream.append(_END)
    tables = _count(np.frombuffer(stream, dtype=np.int64), len(vocabulary), order, prune)
    write_lines(path, _arpa_lines(list(vocabulary), tables, *_smooth(tables)))


def _count(stream: Ints, size: int, order: int, prune: int) -> list[_Table]:
    words, root = np.arange(size), np.zeros(size, dtype=np.int64)
    count = np.bincount(stream, minlength=size)
    tables = [_Table(root, root, words, count, words == _START, np.ones(size, dtype=bool))]
    ending_at = stream  # the id of the n-gram that ends at each position, or -1
    for _ in range(order - 1):
        ends = 1 + np.flatnonzero((ending_at[:-1] >= 0) & (stream[1:] != _START))
        keys, first, ids, count = np.unique(
            ending_at[ends - 1] * size + stream[ends],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        prefix, last_word = np.divmod(keys, size)
        opens = tables[-1].opens_sentence[prefix]
        tables.append(
            _Table(prefix, ending_at[ends[first]], last_word, count, opens, count > prune)
        )
        ending_at = np.full(len(stream), -1)
        ending_at[ends] = ids
    # Below the top order, an n-gram counts the different words that come before it.
    for table, above in itertools.pairwise(tables):
        continuations = np.bincount(above.suffix, minlength=len(table.count))
        table.count = np.where(table.opens_sentence, table.count, continuations)
    tables[0].count[_START] = 0
    return tables


def _discounts(count: Ints) -> Floats:
    """For counts of 0, 1, 2 and 3 or more. A tiny corpus gets fixed ones."""
    n = np.bincount(np.minimum(count, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))])
        if (discounts[1:] > 0).all():
            return discounts
    return np.array(_FALLBACK_DISCOUNTS)


def _smooth(tables: list[_Table]) -> tuple[list[Floats], list[Floats]]:
    """Each order's probabilities, and the back-off weights of its contexts."""
    probabilities, backoffs = [], []
    below = np.array([1 / (len(tables[0].count) - 1)])  # uniform over all but <s>
    for table in tables:
        discount = _discounts(table.count)[np.minimum(table.count, 3)]
        discount = np.where(table.kept, discount, table.count)  # a pruned n-gram gives up all
        total = np.bincount(table.prefix, table.count, len(below))
        freed = np.bincount(table.prefix, discount, len(below))
        backoff = np.divide(freed, total, out=np.ones(len(below)), where=total > 0)
        own = (table.count - discount) / total[table.prefix]
        below = own + backoff[table.prefix] * below[table.suffix]
        probabilities.append(below)
        backoffs.append(backoff)
    probabilities[0][_START] = 1
    return probabilities, backoffs[1:]


def _arpa_lines(
    words: list[str], tables: list[_Table], probabilities: list[Floats], backoffs: list[Floats]
) -> Iterator[str]:
    yield "\\data\\"
    for order, table in enumerate(tables, 1):
        yield f"ngram {order}={table.kept.sum()}"
    names = dict(enumerate(words))
    for order, table in enumerate(tables, 1):
        yield f"\n\\{order}-grams:"
        kept = np.flatnonzero(table.kept)
        if order > 1:
            parts = (ids.tolist() for ids in (kept, table.prefix[kept], table.last_word[kept]))
            names = {
                index: f"{names[prefix]} {words[word]}"
                for index, prefix, word in zip(*parts, strict=True)
            }
        logs = np.minimum(np.log10(probabilities[order - 1][kept]), 0).tolist()
        if order < len(tables):
            weights = np.log10(backoffs[order - 1][kept]).tolist()
            yield from map("{:.5f}\t{}\t{:.5f}".format, logs, names.values(), weights)
        else:
            yield from map("{:.5f}\t{}".format, logs, names.values())
    yield "\n\\end\\"
