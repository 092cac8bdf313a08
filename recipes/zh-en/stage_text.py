"""The parallel text for the translator's later stages, from the projected corpus.

Usage: python stage_text.py PROJECTED OUT [--like ENGLISH --lines N --recoverer BUNDLE --whole]
PROJECTED and OUT are prefixes, before .zh and .en.
"""

import argparse
import gc
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pronoun_mt.corpus.parallel import Pair, read_parallel
from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.segment import Segment, ends_document, has_chinese

Document = list[Pair]

# Subtitles hold one clause a line. A model that never sees two drops the second.
JOINED_SHARE, MAX_JOINED_LENGTH = 0.2, 32
# The rest keep their projected pronouns, so that a reviewer's are still trusted.
RECOVERED_SHARE = 0.7
# Below any threshold that `translate` would use.
LOWEST_PROBABILITY = 0.15
# English with fewer words for each Chinese character is often a part, and teaches leaving out.
MIN_WORDS_PER_CHARACTER = 0.7


def read_documents(prefix: str) -> list[Document]:
    pairs = read_parallel([(Path(f"{prefix}.zh"), Path(f"{prefix}.en"))])
    runs = itertools.groupby(pairs, lambda pair: ends_document(pair.chinese.text))
    return [list(run) for is_boundary, run in runs if not is_boundary]


def most_like(documents: list[Document], sample: Path, lines: int) -> Iterator[Document]:
    """The documents whose English words are likeliest under the sample's, against the corpus's."""
    words = [Counter(w for pair in pairs for w in tokenise(pair.english)) for pairs in documents]
    general: Counter[str] = Counter()
    for counts in words:
        general.update(counts)
    wanted = Counter(word for line in read_texts(sample) for word in tokenise(line))
    ratio = general.total() / wanted.total()
    gain = {word: math.log(0.5 + 0.5 * ratio * wanted[word] / n) for word, n in general.items()}
    scores = [sum(gain[w] * n for w, n in c.items()) / max(c.total(), 1) for c in words]
    for index in sorted(range(len(documents)), key=lambda index: -scores[index]):
        if lines <= 0:
            return
        lines -= len(documents[index])
        yield documents[index]


def with_recovered(documents: list[Document], model: str) -> list[Document]:
    from pronoun_mt import Recoverer

    recoverer = Recoverer.load(model, threshold=LOWEST_PROBABILITY)
    lines = (text for pairs in documents for text in (*(p.chinese.text for p in pairs), ""))
    results = (line for line in recoverer.stream(lines) if line.text)
    return [[Pair(next(results), pair.english) for pair in pairs] for pairs in documents]


def is_whole(pair: Pair) -> bool:
    characters = sum(map(has_chinese, pair.chinese.text))
    return len(tokenise(pair.english)) >= int(MIN_WORDS_PER_CHARACTER * characters + 0.5)


def with_joins(document: Document, rng: random.Random) -> Iterator[Pair]:
    last = document[0]
    for pair in document[1:]:
        shift = len(last.chinese.text) + 1
        if rng.random() < JOINED_SHARE and shift + len(pair.chinese.text) <= MAX_JOINED_LENGTH:
            moved = (replace(p, offset=p.offset + shift) for p in pair.chinese.pronouns)
            text = f"{last.chinese.text} {pair.chinese.text}"
            chinese = Segment(text, (*last.chinese.pronouns, *moved))
            last = Pair(chinese, f"{last.english} {pair.english}")
        else:
            yield last
            last = pair
    yield last


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projected")
    parser.add_argument("out")
    parser.add_argument("--like", type=Path, help="keep the documents most like this English")
    parser.add_argument("--lines", type=int, default=600_000, help="how many to keep")
    parser.add_argument("--recoverer", help="put this model's pronouns in most documents")
    parser.add_argument("--whole", action="store_true", help="drop pairs with too little English")
    arguments = parser.parse_args()
    rng = random.Random(0)
    documents = read_documents(arguments.projected)
    if arguments.like:
        documents = list(most_like(documents, arguments.like, arguments.lines))
    if arguments.recoverer:
        rng.shuffle(documents)
        count = int(RECOVERED_SHARE * len(documents))
        documents[:count] = with_recovered(documents[:count], arguments.recoverer)
    if arguments.whole:
        documents = [kept for pairs in documents if (kept := list(filter(is_whole, pairs)))]
    pairs = [pair for document in documents for pair in with_joins(document, rng)]
    write_lines(Path(f"{arguments.out}.en"), (pair.english for pair in pairs))
    write_lines(Path(f"{arguments.out}.zh"), (format_jsonl(pair.chinese) for pair in pairs))


if __name__ == "__main__":
    gc.disable()  # millions of small objects, with no cycles
    main()
