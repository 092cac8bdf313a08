"""Parallel or labelled text → training data for `dropped_pronoun_recovery`."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.bundles.ragged import Ragged, save_ragged
from pronoun_mt.corpus.parallel import Pair, read_parallel
from pronoun_mt.documents.blocks import segments_of
from pronoun_mt.documents.files import Reading, open_file
from pronoun_mt.documents.labelled import read_labelled
from pronoun_mt.documents.writing import open_output
from pronoun_mt.errors import InputError, require_extra, require_kenlm
from pronoun_mt.recovery import formats
from pronoun_mt.recovery.labels.corpus import label_corpus
from pronoun_mt.recovery.labels.soft import SoftLabelWriter
from pronoun_mt.recovery.labels.stored_text import Line, TextWriter
from pronoun_mt.recovery.networks.vocabulary import LABEL_IDS, LABELS, UNLABELLED, Vocabulary
from pronoun_mt.recovery.protocol import NO_PRONOUN
from pronoun_mt.text.segment import Segment, ends_document
from pronoun_mt.text.segmentation import utterances
from pronoun_mt.text.tagged import format_tagged

logger = logging.getLogger(__name__)

_LIKELY = 0.25  # a soft label counts as a dropped pronoun from this probability


class Sources(NamedTuple):
    """What to train on."""

    parallel: Sequence[tuple[Path, Path]] = ()
    labelled: Sequence[Path] = ()
    unlabelled: Sequence[Path] = ()  # only an encoder learns from these, by their written pronouns
    soft_labelled: Sequence[Path] = ()  # only the other networks learn these probabilities


@dataclass
class _Split:
    words: list[list[str]] = field(default_factory=list)
    labels: list[list[int]] = field(default_factory=list)
    speakers: list[list[int]] = field(default_factory=list)  # a row for each document
    counts: Counter[str] = field(default_factory=Counter)
    text: TextWriter = field(default_factory=TextWriter)
    soft: SoftLabelWriter = field(default_factory=SoftLabelWriter)

    def add(self, lines: Iterable[tuple[Segment, bool]], is_soft: bool = False) -> None:
        """Add each line, with whether its labels are known. If not, it still serves as context."""
        speaker_ids: dict[str | None, int] = {}
        for segment, labelled in lines:
            if ends_document(segment.text):
                speaker_ids = {}
                continue
            if not speaker_ids:
                speaker_ids[None] = 0
                self.speakers.append([])
                self.text.start_document()
            speaker = speaker_ids.setdefault(segment.speaker, len(speaker_ids))
            # A word outside the inventory, such as a reflexive, teaches nothing either way.
            labels = {p.offset: LABEL_IDS.get(p.pronoun, UNLABELLED) for p in segment.pronouns}
            line = Line(Segment(segment.text), False) if is_soft else Line(segment, labelled)
            self.text.add(line, speaker)
            default = NO_PRONOUN if labelled else UNLABELLED
            for words, offsets in utterances(segment.text):
                row = [labels.pop(offset, default) for offset in offsets]
                found = [LABELS[label] for label in row if label > NO_PRONOUN]
                if is_soft:
                    inside = [p for p in segment.pronouns if p.offset in offsets]
                    soft = self.soft.labels(inside)
                    row = [soft.get(offset, NO_PRONOUN) for offset in offsets]
                    found = [p.pronoun for p in inside if (p.probability or 1) >= _LIKELY]
                self.counts.update(found)
                self.words.append(words)
                self.labels.append(row)
                self.speakers[-1].append(speaker)

    def save(self, vocabulary: Vocabulary, path: Path) -> None:
        columns = {
            "words": Ragged.of(map(vocabulary.encode, self.words)),
            "labels": Ragged.of(self.labels),
            "speakers": Ragged.of(self.speakers),
        }
        save_ragged(columns | self.text.columns() | self.soft.columns(), path)


def prepare_recovery(
    sources: Sources,
    valid: Sequence[Path],
    output: Path,
    vocabulary_size: int,
    reading: Reading,
) -> None:
    if sources.parallel:
        require_extra("eflomal", "prepare")
        require_kenlm()
    check_replaceable(output, formats.DATA_KIND)
    train, validation = _Split(), _Split()
    for split, paths in ((validation, valid), (train, sources.labelled)):
        for path in paths:
            segments = segments_of(open_file(path, reading).blocks, reviewed=True)
            split.add((segment, True) for segment in segments)
    for path in sources.unlabelled:
        segments = segments_of(open_file(path, reading).blocks, reviewed=True)
        train.add((segment, False) for segment in segments)
    for path in sources.soft_labelled:
        train.add(((segment, True) for segment in read_labelled(path)), is_soft=True)
    if valid and not validation.counts:
        raise InputError(f"{valid[0]} has no labelled pronouns, such as <我>, to validate on")
    pairs = read_parallel(sources.parallel)

    details: dict[str, object] = {"labels": LABELS}
    with create_folder(output, formats.DATA_KIND, details) as folder:
        if pairs:
            train.add(_project(pairs, folder))
        if not train.counts:
            raise InputError("the training text has no dropped pronouns; mark them like <我>")
        vocabulary, size = Vocabulary.by_frequency(train.words, validation.words, vocabulary_size)
        details["vocabulary_size"] = size
        text = json.dumps(vocabulary.words, ensure_ascii=False)
        (folder / formats.VOCABULARY).write_text(text, encoding="utf-8")
        train.save(vocabulary, folder / "train.safetensors")
        validation.save(vocabulary, folder / "valid.safetensors")
        details |= {"utterances": len(train.words), "pronouns": dict(train.counts.most_common())}
    logger.info("%d utterances hold %d dropped pronouns", len(train.words), train.counts.total())


def _project(pairs: Sequence[Pair], folder: Path) -> Iterator[tuple[Segment, bool]]:
    """Also writes the usable pairs, tagged, for people to read and for `prepare translation`."""
    dropped = 0
    with (
        open_output(folder / formats.PROJECTED_CHINESE) as chinese,
        open_output(folder / formats.PROJECTED_ENGLISH) as english,
    ):
        for pair, segment in zip(pairs, label_corpus(pairs), strict=True):
            if segment is not None:
                print(format_tagged(segment), file=chinese)
                print(pair.english, file=english)
                yield segment, True
                continue
            if ends_document(pair.chinese.text):
                print(file=chinese)
                print(file=english)
            else:
                dropped += 1
            yield Segment(pair.chinese.text, speaker=pair.chinese.speaker), False
    logger.info("dropped %d implausible or misaligned pairs", dropped)
