"""A folder of task files: `train*.data` and `valid*.data`, each with optional document ids."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pronoun_mt.errors import InputError
from pronoun_mt.prediction.formats import INFLECTED, LEMMATISED
from pronoun_mt.prediction.task_files import PLACEHOLDER, Sentence, TaskLine, read_task_file


def task_files(folder: Path, split: str) -> list[Path]:
    paths = sorted([*folder.glob(f"{split}*.data"), *folder.glob(f"{split}*.data.gz")])
    if not paths:
        raise InputError(f"{folder} holds no {split}*.data or {split}*.data.gz task file")
    return paths


def doc_ids_of(path: Path) -> Path | None:
    """`train.lemma.data` takes `train.lemma.doc-ids` or, failing that, `train.doc-ids`."""
    stems = (path.name.rpartition(".data")[0], path.name.partition(".")[0])
    names = (path.with_name(f"{stem}.doc-ids{gz}") for stem in stems for gz in ("", ".gz"))
    return next((name for name in names if name.exists()), None)


def read_labelled_file(path: Path) -> Iterator[TaskLine]:
    return read_task_file(path, doc_ids_of(path), pair="en-fr")


def style_of(sentences: Sequence[Sentence]) -> str:
    tagged = [sentence.lemmatised for sentence in sentences if sentence.target]
    return LEMMATISED if 2 * sum(tagged) > len(tagged) else INFLECTED


def style_of_file(path: Path) -> str:
    lines = zip(range(200), read_task_file(path), strict=False)
    return style_of([line.sentence for _, line in lines])


def target_words(sentence: Sentence, style: str) -> list[str]:
    """Lower-cased, with no tags. A slot is REPLACE and its source pronoun."""
    words = (
        " ".join(sentence.target).lower().replace("’", "'").split(" ") if sentence.target else []
    )
    if style == LEMMATISED:
        words = [word.rpartition("|")[0] or word for word in words]
    for slot in sentence.slots:
        words[slot.target] = PLACEHOLDER + sentence.source[slot.source].lower()
    return words
