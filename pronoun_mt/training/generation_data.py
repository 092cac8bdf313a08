"""Recovered text as a fairseq data folder, for `fairseq-generate` with the user's own model."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import sentencepiece

from pronoun_mt.bundles.folders import check_replaceable, create_folder
from pronoun_mt.documents.blocks import segments_of, with_results
from pronoun_mt.documents.formats.text import read_segmented, read_text
from pronoun_mt.documents.reading import WESTERN, read_in_step, read_lines, read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.errors import InputError
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.text.segment import ends_document

KIND = "generation-data"


@dataclass(frozen=True)
class Side:
    text: Path | None
    dictionary: Path
    sentencepiece: Path | None  # without one, the text is tokenised already

    def language(self, default: str) -> str:
        named = re.fullmatch(r"dict\.(\w+)\.txt", self.dictionary.name)
        return named[1] if named else default

    def encoder(self) -> Callable[[str], str]:
        if self.sentencepiece is None:
            return lambda line: " ".join(line.split())
        try:
            pieces = sentencepiece.SentencePieceProcessor(
                model_proto=self.sentencepiece.read_bytes()
            )
            pieces.encode("")
        except (RuntimeError, ValueError):
            raise InputError(f"{self.sentencepiece} is not a SentencePiece model") from None
        return lambda line: " ".join(pieces.encode(" ".join(line.split()), out_type=str))


def prepare_generation(source: Side, target: Side, models: Models, output: Path) -> None:
    """Line N stays line N, so fairseq's sentence ids are the file's line numbers less one."""
    assert source.text is not None
    check_replaceable(output, KIND)
    languages = source.language("zh"), target.language("en")
    languages = ("zh", "en") if languages[0] == languages[1] else languages
    encode_source, encode_target = source.encoder(), target.encoder()
    lines = list(read_lines(source.text))
    references = []
    if target.text is not None:
        pairs = read_in_step(source.text, lines, target.text, read_texts(target.text, WESTERN))
        lines, references = [line for line, _ in pairs], [english for _, english in pairs]

    with create_folder(output, KIND, {}) as folder:
        for side, language in zip((source, target), languages, strict=True):
            _check_dictionary(side.dictionary)
            shutil.copyfile(side.dictionary, folder / f"dict.{language}.txt")
        blocks = list(read_text(lines) if source.sentencepiece else read_segmented(lines))
        results = Engine(models).stream(segments_of(blocks))
        recovered = (
            block.filled([result.segment for result in own], tagged=False)
            for block, own in with_results(blocks, results)
        )
        stem = f"test.{languages[0]}-{languages[1]}"
        write_lines(
            folder / f"{stem}.{languages[0]}",
            ("" if ends_document(x) else encode_source(x) for x in recovered),
        )
        if references:
            write_lines(
                folder / f"{stem}.{languages[1]}",
                ("" if ends_document(x) else encode_target(x) for x in references),
            )


def _check_dictionary(path: Path) -> None:
    for number, line in enumerate(read_texts(path), 1):
        if not re.fullmatch(r".+ \d+(?: #fairseq:overwrite)?\s*", line):
            raise InputError(
                f"{path}, line {number}: a fairseq dictionary has a token and a count on each line"
            )
