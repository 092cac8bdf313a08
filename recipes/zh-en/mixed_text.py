"""Subtitles, dialogue, fiction and general text together, for the translator's last stages.

Usage: python mixed_text.py DATA DIALOGUE NARRATIVE OUT [--last GOLD --recoverer BUNDLE --share X]
DIALOGUE and NARRATIVE are projected corpora. They, OUT and GOLD are prefixes, before .zh and .en.
"""

import argparse
import gc
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from names import find_names, with_names_spelt
from quotations import without_speech_marks
from stage_text import Document, is_whole, most_like, read_documents, with_joins, with_recovered

sys.path.append(str(Path(__file__).parents[1]))
from corpus import clean, clean_english
from general import read_general
from inputs import read_named

from pronoun_mt.corpus.parallel import Pair
from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.segment import Segment

# Lines of subtitles, of conversation and of fiction.
MAIN_STAGE, LAST_STAGE = (260_000, 110_000, 150_000), (170_000, 30_000, 50_000)
# `translate` cuts longer lines, so training on them would be time lost.
LONGEST_FICTION, LONGEST_GENERAL = 48, 80
SHIELDED_NAMES = 0.75  # the rest teach it to spell foreign names, which nothing shields
RECOVERED_SHARE = 0.5
EXAMPLE_REPEATS, GOLD_REPEATS = 8, 4
# Older fiction has "said he", which nobody wants today.
INVERTED = re.compile(
    r"^(said|asked|cried|replied|answered|thought) (he|she|I|[A-Z][a-z]+)(?=[,.;:])"
)


def is_punctuated(document: Document) -> bool:
    return 2 * sum(pair.chinese.text[-1] in "。？！.?!" for pair in document) > len(document)


def sample(documents: Iterable[Document], lines: int, rng: random.Random) -> Iterator[Document]:
    documents = list(documents)
    rng.shuffle(documents)
    for document in documents:
        if lines <= 0:
            return
        lines -= len(document)
        yield document


def some_of(documents: list[Document], share: float) -> list[Document]:
    rng = random.Random(0)
    return [document for document in documents if rng.random() < share]


def in_parts(documents: Iterable[Document], size: int = 400) -> list[Document]:
    """So that a sample holds some of every book."""
    return [pairs[i : i + size] for pairs in documents for i in range(0, len(pairs), size)]


def as_document(rows: Iterable[list[str]]) -> Document:
    return [Pair(Segment(text), clean_english(en)) for zh, en in rows if (text := clean(zh))]


def modernised(english: str) -> str:
    return INVERTED.sub(r"\2 \1", english.replace("@", "").replace("—", "--"))


def written_gold(prefix: str, subtitles: Path) -> list[Document]:
    """The Q&A and fiction that gold.py sets aside to train on. Subtitles stay for tuning."""
    tuning = set(read_texts(subtitles))
    return [
        pairs for pairs in read_documents(prefix) if not all(x.english in tuning for x in pairs)
    ]


def as_translate_sees(document: Document, longest: int, rng: random.Random) -> Document:
    """With names spelt in English, and speech apart from narration."""
    if names := find_names(document):
        pattern = re.compile("|".join(sorted(names, key=len, reverse=True)))
        document = [
            with_names_spelt(pair, names, pattern) if rng.random() < SHIELDED_NAMES else pair
            for pair in document
        ]
    parts = (part for pair in document for part in without_speech_marks(pair))
    return [
        Pair(part.chinese, modernised(part.english))
        for part in parts
        if len(part.chinese.text) <= longest
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("dialogue")
    parser.add_argument("narrative")
    parser.add_argument("out")
    parser.add_argument("--last", metavar="GOLD", help="the smaller mix, with this labelled text")
    parser.add_argument("--recoverer", help="put this model's pronouns in most dialogue")
    parser.add_argument("--share", type=float, default=1, help="of the documents, for a short run")
    arguments = parser.parse_args()
    rng, data = random.Random(bool(arguments.last)), arguments.data / "zh"
    subtitle_lines, conversation_lines, fiction_lines = LAST_STAGE if arguments.last else MAIN_STAGE
    dev = data / "mzprt/subtitles.dev.en"

    dialogue = read_documents(arguments.dialogue)
    episodes = [pairs for pairs in dialogue if not is_punctuated(pairs)]
    spoken = [
        *most_like(episodes, dev, subtitle_lines),
        *sample(filter(is_punctuated, dialogue), conversation_lines, rng),
    ]
    spoken = some_of(spoken, arguments.share)
    if arguments.recoverer:
        rng.shuffle(spoken)
        count = int(RECOVERED_SHARE * len(spoken))
        spoken[:count] = with_recovered(spoken[:count], arguments.recoverer)
    has_fiction = Path(f"{arguments.narrative}.zh").exists()
    books = read_documents(arguments.narrative) if has_fiction else []
    fiction = list(sample(in_parts(books), fiction_lines, rng))
    novels = [as_document(rows) for _, rows in read_named(data / "novels")]
    general = [as_document(rows) for rows in read_general(data, "train")]
    gold = written_gold(arguments.last, dev) if arguments.last else []
    written = [*novels, *general, *GOLD_REPEATS * gold]

    fiction, written = some_of(fiction, arguments.share), some_of(written, arguments.share)

    pairs: list[Pair] = []
    for document in spoken:
        if whole := list(filter(is_whole, as_translate_sees(document, LONGEST_GENERAL, rng))):
            pairs += with_joins(whole, rng)
    for documents, longest in ((fiction, LONGEST_FICTION), (written, LONGEST_GENERAL)):
        for document in documents:
            pairs += as_translate_sees(document, longest, rng)
    # The corpora have next to no discounts, orders, games, or conditions without 如果.
    examples = read_texts(Path(__file__).with_name("examples.tsv"))
    pairs += EXAMPLE_REPEATS * as_document(line.split("\t") for line in examples)
    write_lines(Path(f"{arguments.out}.en"), (pair.english for pair in pairs))
    write_lines(Path(f"{arguments.out}.zh"), (format_jsonl(pair.chinese) for pair in pairs))


if __name__ == "__main__":
    gc.disable()  # millions of small objects, with no cycles
    main()
