"""Turn the published Chinese–English corpora into the plain files that `prepare` reads.

Usage: python recipes/corpus.py DATA OUT [CORPUS...]. DATA is laid out as docs/training.md
describes. Without a CORPUS, it writes tvsub and xdailydialog.
"""

import html
import itertools
import re
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from inputs import read_documents, read_named

from pronoun_mt.documents.jsonl import format_jsonl
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.splitting import sentence_spans

# Documents whose names start so. In Lu Xun's day 他 was also "it", and 伊 was "she".
DATED, TALKS, CHATS = "luxun", "c3-d", ("kdconv", "crosswoz")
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
    for turns in read_documents(data / "xdailydialog"):
        for speaker, (chinese, english) in zip(itertools.cycle("AB"), turns):
            yield format_jsonl(Segment(clean(chinese), speaker=speaker)), clean_english(english)
        yield "", ""


def translations(data: Path, name: str) -> Iterator[tuple[str, str]]:
    for rows in read_documents(data / name):
        yield from ((clean(zh), clean_english(en)) for zh, en in rows if clean(zh))
        yield "", ""


def prose(data: Path, is_talk: bool) -> Iterator[tuple[str]]:
    for name, rows in read_named(data / "prose"):
        if name.startswith(DATED) or name.startswith(TALKS) != is_talk:
            continue
        for text in (clean(paragraph) for (paragraph,) in rows):
            spans = [(0, len(text))] if is_talk else sentence_spans(text)
            yield from ((line,) for start, end in spans if (line := text[start:end].strip()))
        yield ("",)


def dialogues(data: Path, is_chat: bool) -> Iterator[tuple[str]]:
    for name, rows in read_named(data / "dialogues"):
        if name.startswith(CHATS) == is_chat:
            turns = (Segment(clean(text), speaker=speaker) for speaker, text in rows)
            yield from ((format_jsonl(turn),) for turn in turns if turn.text)
            yield ("",)


# Each gives rows of Chinese, with English if it has any.
CORPORA: dict[str, Callable[[Path], Iterator[tuple[str, ...]]]] = {
    "tvsub": tvsub,
    "tvsub-third": partial(tvsub, step=3),
    "xdailydialog": xdailydialog,
    **{name: partial(translations, name=name) for name in ("msctd", "classics", "novels")},
    "stories": partial(prose, is_talk=False),
    "talks": partial(prose, is_talk=True),
    "series": partial(dialogues, is_chat=False),
    "chats": partial(dialogues, is_chat=True),
}


def main(data: Path, out: Path, names: list[str]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in names or ["tvsub", "xdailydialog"]:
        # A corpus that is missing gives empty files.
        columns = list(zip(*CORPORA[name](data), strict=True)) or [(), ()]
        for language, lines in zip(("zh", "en"), columns, strict=False):
            write_lines(out / f"{name}.{language}", lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
