"""Writing a review's results: the English, both languages, the tagged Chinese and the cast."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.outputs import is_same_file
from pronoun_mt.checking.pairing import Pair
from pronoun_mt.documents.sharing import share_out
from pronoun_mt.documents.sides import Part, part_at
from pronoun_mt.documents.writing import open_output
from pronoun_mt.errors import InputError
from pronoun_mt.review.casting import cast_csv
from pronoun_mt.review.opening import Inputs
from pronoun_mt.review.rows import Row
from pronoun_mt.text.segment import Pronoun

Place = tuple[int, int]  # a block, and a part of it


class Saver:
    def __init__(self, inputs: Inputs, output: Path, cast_file: Path | None) -> None:
        self._inputs = inputs
        taken = [inputs.chinese.path, (inputs.english or inputs.chinese).path, cast_file]
        suffix = Path(inputs.chinese.path.name.removesuffix(".gz")).suffix
        self.paths = {
            "english": output,
            "bilingual": _beside(output, "bilingual", suffix, taken),
            "tagged": _beside(output, "tagged", suffix, taken),
            "cast": _beside(output, "cast", ".csv", taken),
        }

    def save(self, kind: str, rows: Sequence[Row], cast: Cast) -> Path:
        if kind not in self.paths:
            raise InputError(f"can't save {kind}")
        path, inputs = self.paths[kind], self._inputs
        paired = [(pair, row) for pair, row in zip(inputs.pairs, rows, strict=True) if pair]
        is_one_file = inputs.english and inputs.english.path == inputs.chinese.path
        if kind == "cast":
            with open_output(path) as stream:
                stream.write(cast_csv(cast))
        elif kind == "tagged":
            self._save_tagged(path, paired)
        elif inputs.english and (kind == "english" or is_one_file):
            edited = [(x.english, row.english) for x, row in paired if row.english != x.translation]
            texts = {k: v for parts, text in edited for k, v in _cut_like(parts, text)}
            blocks = inputs.english.with_texts(texts)
            inputs.english.write(path, [x.translated(y) for x, y in blocks], same_encoding=True)
        else:
            # A line with no English yet stays in Chinese, unless a person emptied it.
            ready = [(x.chinese, y.english) for x, y in paired if y.english or y.author == "person"]
            texts = {k: v for parts, text in ready for k, v in _shared(parts, text)}
            blocks = inputs.chinese.with_texts(texts)
            is_bilingual = kind == "bilingual"
            inputs.chinese.write(
                path, [x.translated(y, is_bilingual and "chinese") for x, y in blocks]
            )
        return path

    def _save_tagged(self, path: Path, paired: Sequence[tuple[Pair, Row]]) -> None:
        pronouns: dict[Place, list[Pronoun]] = {}
        for pair, row in paired:
            for pronoun in row.line.pronouns:
                part, offset = part_at(pair.chinese, pronoun.offset)
                pronouns.setdefault(part[:2], []).append(replace(pronoun, offset=offset))
        texts = []
        for number, block in enumerate(self._inputs.chinese.blocks):
            segments = [
                replace(part.segment, pronouns=tuple(pronouns.get((number, place), ())))
                for place, part in enumerate(block.spoken)
            ]
            texts.append(block.filled(segments, tagged=True))
        self._inputs.chinese.write(path, texts)


def _beside(output: Path, kind: str, suffix: str, taken: Sequence[Path | None]) -> Path:
    """episode.en.srt has episode.en.tagged.srt beside it. An input's name is passed over."""
    kinds = itertools.chain([kind], (f"{kind}-{number}" for number in itertools.count(2)))
    paths = (output.with_name(f"{output.stem}.{kind}{suffix}") for kind in kinds)
    return next(path for path in paths if not any(is_same_file(path, x) for x in taken))


def _shared(parts: Sequence[Part], text: str) -> Iterator[tuple[Place, str]]:
    """A sentence too short to share shows in each of its cues."""
    is_whole = len(parts) == 1 or len(text.split()) < len(parts)
    shares = [text] * len(parts) if is_whole else share_out(text, [len(x.text) for x in parts])
    return zip((part[:2] for part in parts), shares, strict=True)


def _cut_like(parts: Sequence[Part], text: str) -> Iterator[tuple[Place, str]]:
    """Edited English is cut into its cues where it was cut before, if those places remain."""
    old, new = [word for part in parts for word in part.text.split()], text.split()
    if len(parts) == 1:
        return _shared(parts, text)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    moved: dict[int, int] = {}
    for start, new_start, size in matcher.get_matching_blocks():
        moved |= {start + step: new_start + step for step in range(size + 1)}
    ends = list(itertools.accumulate(len(part.text.split()) for part in parts))[:-1]
    cuts = [0, *(moved.get(end, 0) for end in ends), len(new)]
    if any(start >= end for start, end in itertools.pairwise(cuts)):
        return _shared(parts, text)
    shares = (" ".join(new[start:end]) for start, end in itertools.pairwise(cuts))
    return zip((part[:2] for part in parts), shares, strict=True)
