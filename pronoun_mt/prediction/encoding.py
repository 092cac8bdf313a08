"""A folder of task files → the arrays that the `pronoun_prediction` task trains on."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from pronoun_mt.bundles.folders import MANIFEST, Folder, create_folder, open_folder, sha256
from pronoun_mt.errors import InputError
from pronoun_mt.prediction import formats, task_data
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.features import Featuriser
from pronoun_mt.prediction.lexicon import count_lexicon
from pronoun_mt.prediction.task_files import Sentence, read_sentences

logger = logging.getLogger(__name__)


def encode_task_files(data: Path, output: Path) -> Folder:
    """An output that was made from these very files is used again."""
    splits = {split: task_data.task_files(data, split) for split in ("valid", "train")}
    paths = [*splits["train"], *splits["valid"]]
    sources = {p.name: sha256(p) for p in [*paths, *filter(None, map(task_data.doc_ids_of, paths))]}
    if (output / MANIFEST).exists():
        earlier = open_folder(output, formats.DATA_KIND)
        if earlier.manifest["sources"] == sources:
            return earlier

    logger.info("encoding %s", ", ".join(path.name for path in paths))
    styles = {path: task_data.style_of_file(path) for path in paths}
    lexicon = count_lexicon(
        (sentence, styles[path]) for path in splits["train"] for sentence in read_sentences(path)
    )
    featuriser = Featuriser(lexicon)
    class_counts: dict[str, list[int]] = {}
    details = {"sources": sources, "class_counts": class_counts}
    with create_folder(output, formats.DATA_KIND, details) as folder:
        (folder / formats.LEXICON).write_text(lexicon.to_json(), encoding="utf-8")
        for split, files in splits.items():
            classes: list[int] = []
            rows = []
            for path in files:
                start = len(classes)
                rows.append(featuriser.rows(_sentences(path, classes), styles[path]))
                if split == "train":
                    counts = class_counts.setdefault(styles[path], [0] * len(FRENCH))
                    for label in classes[start:]:
                        counts[label] += 1
            if not classes:
                raise InputError(f"the {split} files in {data} have no slots")
            arrays = {"rows": np.concatenate(rows), "classes": np.array(classes)}
            (folder / f"{split}.safetensors").write_bytes(save(arrays))
    return open_folder(output, formats.DATA_KIND)


def _sentences(path: Path, classes: list[int]) -> Iterator[Sentence]:
    """Appends the gold classes to `classes` on the way."""
    for line in task_data.read_labelled_file(path):
        classes += map(FRENCH.index, line.classes)
        yield line.sentence
