"""Turn the published Chinese–English corpora into the plain files that `prepare` reads.

Usage: python recipes/corpus.py DATA OUT. DATA is laid out as docs/training.md describes.
"""

import html
import itertools
import lzma
import re
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.segment import Segment

# Stray ASS fields, tags, style codes, translators' notes in square brackets, and song marks.
MARKUP = re.compile(r"^.*,0+,0+,0+,,|</?[a-zA-Z][^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|\\[Nnh]|[♪♫♬¶#*]")
SPEAKER_DASH = re.compile(r"(?:^|(?<=[\s.?!？！]))-+\s*(?=[^\s-])")
DETOKENISE = [
    (re.compile(r" ?[’'] (?=(?:s|t|m|d|re|ve|ll)\b)"), "'"),
    (re.compile(r" (?=[.,?!;:%)])|(?<=[$(]) "), ""),
    (re.compile(r"(?<=[a-z]{2}[.?!])(?=[A-Z])"), " "),
]


def clean(text: str) -> str:
    text = MARKUP.sub(" ", html.unescape(text))
    return " ".join(SPEAKER_DASH.sub(" ", text).split())


def clean_english(text: str) -> str:
    text = clean(text)
    for pattern, replacement in DETOKENISE:
        text = pattern.sub(replacement, text)
    return text


def read_documents(path: Path) -> Iterator[list[list[str]]]:
    """The rows of each document in a .tsv.xz file, less the column that names it."""
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        for _, document in itertools.groupby(rows, key=lambda row: row[0]):
            yield [row[1:] for row in document]


def tvsub(data: Path) -> Iterator[tuple[str, str]]:
    files = {}
    with tarfile.open(data / "tvsub/train.tar.xz") as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                files[Path(member.name).name] = stream.read().decode().split("\n")
    for episode in sorted({int(Path(name).stem) for name in files}):
        for chinese, english in zip(files[f"{episode}.zh"], files[f"{episode}.en"], strict=True):
            if cleaned := clean(chinese):
                yield cleaned, clean_english(english)
        yield "", ""


def xdailydialog(data: Path) -> Iterator[tuple[str, str]]:
    """The Chinese is JSONL, to carry the speakers: two people, who take turns."""
    for turns in read_documents(data / "xdailydialog.tsv.xz"):
        for speaker, (chinese, english) in zip(itertools.cycle("AB"), turns):
            yield format_jsonl(Segment(clean(chinese), speaker=speaker)), clean_english(english)
        yield "", ""


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for corpus in (tvsub, xdailydialog):
        chinese, english = zip(*corpus(data), strict=True)
        write_lines(out / f"{corpus.__name__}.zh", chinese)
        write_lines(out / f"{corpus.__name__}.en", english)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
