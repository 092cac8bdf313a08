"""Pretrained word vectors, in word2vec's text format."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch

from pronoun_mt.documents.reading import display_name, read_texts
from pronoun_mt.errors import InputError


@torch.no_grad()
def load_word_vectors(path: Path, words: Sequence[str], table: torch.Tensor) -> None:
    """Overwrite the rows of the words that the file has, at the scale that the table had."""
    rows = {word: row for row, word in enumerate(words)}
    size, found = table.size(1), dict[int, list[float]]()
    lines = ((n, fields) for n, line in enumerate(read_texts(path), 1) if (fields := line.split()))
    for index, (number, fields) in enumerate(lines):
        is_header = index == 0 and len(fields) == 2 and all(map(str.isdecimal, fields))
        row = rows.get(fields[0].lower())
        if is_header or row is None or row in found:
            continue
        place = f"{display_name(path)}, line {number}"
        if len(fields) != size + 1:
            raise InputError(
                f"{place}: expected a word and {size} numbers, as --embedding-size says"
            )
        try:
            found[row] = list(map(float, fields[1:]))
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        if not all(map(math.isfinite, found[row])):
            raise InputError(f"{place}: the numbers must be finite")
    if not found:
        raise InputError(f"{display_name(path)} has no vector for any word of the training text")
    vectors = torch.tensor(list(found.values()))
    table[list(found)] = vectors * table.std() / vectors.square().mean().sqrt().clamp_min(1e-9)
