"""Parallel text → task files."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from pronoun_mt.alignment.aligner import align
from pronoun_mt.documents.reading import WESTERN, read_in_step, read_texts
from pronoun_mt.documents.writing import open_output
from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.prediction.lemmas import lemmatise
from pronoun_mt.prediction.slots import task_line
from pronoun_mt.prediction.tokenisation import ENGLISH, FRENCH, tokenise
from pronoun_mt.text.segment import ends_document

logger = logging.getLogger(__name__)

_MAX_TOKENS = 200


def prepare_prediction(parallel: Sequence[tuple[Path, Path]], prefix: Path) -> None:
    """Write PREFIX.data, PREFIX.lemma.data and PREFIX.doc-ids."""
    for module in ("eflomal", "simplemma"):
        require_extra(module, "prepare")
    english, french, documents = _read(parallel)
    prefix.parent.mkdir(parents=True, exist_ok=True)
    logger.info("aligning %d pairs", len(english))
    slots = 0
    with ExitStack() as stack:
        inflected, lemmatised, ids = (
            stack.enter_context(open_output(Path(f"{prefix}{suffix}")))
            for suffix in (".data", ".lemma.data", ".doc-ids")
        )
        alignments = align(english, french, quick=True)
        for source, target, links, document in zip(
            english, french, alignments, documents, strict=True
        ):
            line = task_line(source, target, links)
            slots += len(line.classes)
            print(line.format(), file=inflected)
            line = task_line(source, target, links, subjects_only=True) if line.classes else line
            sentence = replace(line.sentence, target=list(map(lemmatise, line.sentence.target)))
            print(line._replace(sentence=sentence).format(), file=lemmatised)
            print(document, file=ids)
    logger.info("wrote %d lines with %d slots", len(english), slots)


def _read(
    parallel: Sequence[tuple[Path, Path]],
) -> tuple[list[list[str]], list[list[str]], list[int]]:
    english, french, documents = [], [], []
    document = 0
    for source, target in parallel:
        document += 1
        for one, other in read_in_step(
            source, read_texts(source, WESTERN), target, read_texts(target, WESTERN)
        ):
            if ends_document(one):
                document += 1
                continue
            tokens = tokenise(one, ENGLISH), tokenise(other, FRENCH)
            shorter, longer = sorted(map(len, tokens))
            if shorter and longer <= min(_MAX_TOKENS, 2.5 * shorter + 5):
                english.append(tokens[0])
                french.append(tokens[1])
                documents.append(document)
    if not english:
        raise InputError(f"{parallel[0][0]} and {parallel[0][1]} hold no usable pairs")
    return english, french, documents
