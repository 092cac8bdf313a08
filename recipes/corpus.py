"""Turn the published Chinese–English corpora into the plain files that `prepare` reads.

Usage: python recipes/corpus.py DATA OUT [CORPUS...]. DATA is laid out as docs/training.md
describes. Without a CORPUS, it writes tvsub and xdailydialog.
"""

import html
import itertools
import lzma
import re
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.splitting import sentence_spans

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


def read_documents(path: Path, prefixes: tuple[str, ...] = ("",)) -> Iterator[list[list[str]]]:
    """The rows of each document in a .tsv.xz file, less its name, which must start so."""
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        for name, document in itertools.groupby(rows, key=lambda row: row[0]):
            if name.startswith(prefixes):
                yield [row[1:] for row in document]


def tvsub(data: Path, step: int = 1) -> Iterator[tuple[str, str]]:
    files = {}
    with tarfile.open(data / "tvsub/train.tar.xz") as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                files[Path(member.name).name] = stream.read().decode().split("\n")
    for episode in sorted({int(Path(name).stem) for name in files})[::step]:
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


def translations(data: Path, name: str) -> Iterator[tuple[str, str]]:
    for rows in read_documents(data / f"{name}.tsv.xz"):
        yield from ((clean(zh), clean_english(en)) for zh, en in rows if clean(zh))
        yield "", ""


def prose(data: Path, sources: tuple[str, ...], by_sentence: bool) -> Iterator[tuple[str]]:
    for rows in read_documents(data / "prose.tsv.xz", sources):
        for text in (clean(paragraph) for (paragraph,) in rows):
            spans = sentence_spans(text) if by_sentence else [(0, len(text))]
            yield from ((line,) for start, end in spans if (line := text[start:end].strip()))
        yield ("",)


def dialogues(data: Path, sources: tuple[str, ...]) -> Iterator[tuple[str]]:
    for rows in read_documents(data / "dialogues.tsv.xz", sources):
        turns = (Segment(clean(text), speaker=speaker) for speaker, text in rows)
        yield from ((format_jsonl(turn),) for turn in turns if turn.text)
        yield ("",)


# Each gives rows of Chinese, with English if it has any.
CORPORA: dict[str, Callable[[Path], Iterator[tuple[str, ...]]]] = {
    "tvsub": tvsub,
    "tvsub-third": partial(tvsub, step=3),
    "xdailydialog": xdailydialog,
    **{name: partial(translations, name=name) for name in ("msctd", "classics", "novels")},
    # Lu Xun is left out: in his day 他 was also "it", and 伊 was "she".
    "stories": partial(prose, sources=("cmrc", "cft", "c3-m"), by_sentence=True),
    "talks": partial(prose, sources=("c3-d",), by_sentence=False),
    "series": partial(dialogues, sources=("cped",)),
    "chats": partial(dialogues, sources=("kdconv", "crosswoz")),
}


def main(data: Path, out: Path, names: list[str]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in names or ["tvsub", "xdailydialog"]:
        columns = zip(*CORPORA[name](data), strict=True)
        for language, lines in zip(("zh", "en"), columns, strict=False):
            write_lines(out / f"{name}.{language}", lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
