"""Many files, each done alone. The shards of a folder have their neighbours as context."""

import hashlib
import itertools
import json
import logging
import os
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.folders import sha256
from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.files import open_file
from pronoun_mt.documents.reading import display_name
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.running.job import Job, Neighbours, Runner, run_file
from pronoun_mt.running.report import Tally
from pronoun_mt.version import __version__

logger = logging.getLogger(__name__)

STATE = ".pronoun-mt"  # the folder of stamps, each of which says what an output was made from


@dataclass(frozen=True)
class Shards:
    job: Job
    inputs: list[Path]
    digests: list[str | None]  # None for what isn't a file that can be read
    output: Path
    settings: str  # a digest of the job and its models
    is_one_text: bool

    def output_of(self, index: int) -> Path:
        name = self.inputs[index].name.removesuffix(".gz")
        if self.job.output_format == "jsonl" and not name.endswith(".jsonl"):
            name += ".jsonl"
        return self.output / name

    def is_finished(self, index: int) -> bool:
        try:
            stamp = json.loads(self._stamp_path(index).read_bytes())
            is_current = stamp == self._stamp(index, stamp["before"], stamp["after"])
        except (OSError, ValueError, LookupError, TypeError):
            return False
        return bool(is_current and self.digests[index]) and self.output_of(index).exists()

    def run(self, index: int, run: Runner) -> Tally:
        path, wanted = self.inputs[index], self.job.models.context
        has_context = self.is_one_text and self.job.context
        has_context = has_context and not open_file(path, self.job.reading).format.stands_alone
        before, shards_before = self._context(index, -1, wanted.before if has_context else 0)
        after, shards_after = self._context(index, +1, wanted.after if has_context else 0)
        self._stamp_path(index).unlink(missing_ok=True)
        tally = run_file(self.job, path, self.output_of(index), run, Neighbours(before, after))
        stamp = self._stamp(index, shards_before, shards_after)
        write_lines(self._stamp_path(index), [json.dumps(stamp)])
        return tally

    def _context(self, index: int, step: int, wanted: int) -> tuple[list[Block], int]:
        """The nearest blocks on one side, and how many shards away the search for them ended."""
        found: list[Block] = []
        reach = 0
        while len(found) < wanted:
            reach += 1
            if not 0 <= index + step * reach < len(self.inputs):
                break
            try:
                file = open_file(self.inputs[index + step * reach], self.job.reading)
                if file.format.stands_alone:
                    break
                blocks = (block for block in file.blocks if block.spoken or block.opens_document)
                if step > 0:
                    found += itertools.islice(blocks, wanted)
                else:
                    found[:0] = deque(blocks, wanted)
            except (PronounMTError, OSError):  # reported when that shard's own turn comes
                break
        return found, reach

    def _stamp_path(self, index: int) -> Path:
        return self.output / STATE / f"{self.output_of(index).name}.json"

    def _stamp(self, index: int, before: int, after: int) -> dict[str, Any]:
        """Everything that the shard's output depends on."""
        around = range(index - before, index + after + 1)
        digests = [self.digests[i] if 0 <= i < len(self.digests) else None for i in around]
        return {"settings": self.settings, "before": before, "after": after, "inputs": digests}


def plan_shards(job: Job, paths: Sequence[Path], output: Path) -> Shards:
    """One folder is the shards of one text. Files that are named each stand alone."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{display_name(output)} is a file, and several files need a folder")
    inputs = [file for path in paths for file in _files_in(path, output)]
    digests = [sha256(x) if x.is_file() and os.access(x, os.R_OK) else None for x in inputs]
    is_one_text = len(paths) == 1 and paths[0].is_dir()
    settings = repr((__version__, is_one_text, vars(job) | {"models": job.models.fingerprint()}))
    digest = hashlib.sha256(settings.encode()).hexdigest()
    shards = Shards(
        job, list(map(Path.absolute, inputs)), digests, output.absolute(), digest, is_one_text
    )
    _refuse_clashes(shards)
    return shards


def _files_in(path: Path, output: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if _real(path) == _real(output):
        raise InputError("the output folder can't be the folder of shards")
    visible = [
        x for x in path.iterdir() if not x.name.startswith(".") and _real(x) != _real(output)
    ]
    files = sorted(filter(Path.is_file, visible), key=_natural_order)
    if not files:
        raise InputError(f"{path} holds no files; hidden files and subfolders aren't read")
    for other in sorted(set(visible) - set(files)):
        logger.warning("%s is left out, as only the folder's own files are read", other)
    return files


def _refuse_clashes(shards: Shards) -> None:
    inputs = {_real(path): path for path in shards.inputs}
    written: dict[Path, Path] = {}
    for index, path in enumerate(shards.inputs):
        target = shards.output_of(index)
        if target in written:
            raise InputError(f"{written[target]} and {path} would both be written to {target}")
        if replaced := inputs.get(_real(target)):
            raise InputError(
                f"the output would replace the input {replaced}; give -o another folder"
            )
        written[target] = path


def _real(path: Path) -> str:
    return os.path.realpath(path)


def _natural_order(path: Path) -> list[str]:
    """part-2 comes before part-10."""
    return [x.zfill(20) if x.isdecimal() else x for x in re.split(r"(\d+)", path.name)]
