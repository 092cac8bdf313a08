"""A folder of shards, each done alone but with its neighbours' lines as context."""

import hashlib
import itertools
import json
import logging
import os
import re
from collections import Counter, deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.folders import sha256
from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.files import open_file
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.running.job import Job, Neighbours, Runner, run_file
from pronoun_mt.version import __version__

logger = logging.getLogger(__name__)

STATE = ".pronoun-mt"  # the folder of stamps, each of which says what an output was made from


@dataclass(frozen=True)
class Shards:
    job: Job
    inputs: list[Path]
    digests: list[str]
    output: Path
    settings: str  # a digest of the job and its models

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
        return bool(is_current) and self.output_of(index).exists()

    def run(self, index: int, run: Runner) -> None:
        path, wanted = self.inputs[index], self.job.models.context
        has_context = self.job.context and not open_file(path, self.job.reading).format.stands_alone
        before, shards_before = self._context(index, -1, wanted.before if has_context else 0)
        after, shards_after = self._context(index, +1, wanted.after if has_context else 0)
        self._stamp_path(index).unlink(missing_ok=True)
        run_file(self.job, path, self.output_of(index), run, Neighbours(before, after))
        stamp = self._stamp(index, shards_before, shards_after)
        write_lines(self._stamp_path(index), [json.dumps(stamp)])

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


def plan_shards(job: Job, folder: Path, output: Path) -> Shards:
    folder, output = folder.resolve(), output.resolve()
    if folder == output:
        raise InputError("the output folder can't be the folder of shards")
    visible = [x for x in folder.iterdir() if not x.name.startswith(".") and x != output]
    inputs = sorted(filter(Path.is_file, visible), key=_natural_order)
    if not inputs:
        raise InputError(f"{folder} holds no files; hidden files and subfolders aren't read")
    for path in sorted(set(visible) - set(inputs)):
        logger.warning("%s is left out, as only the folder's own files are read", path)

    digests = [sha256(path) if os.access(path, os.R_OK) else "" for path in inputs]
    settings = repr((__version__, vars(job) | {"models": job.models.fingerprint()}))
    shards = Shards(job, inputs, digests, output, hashlib.sha256(settings.encode()).hexdigest())
    for target, count in Counter(map(shards.output_of, range(len(inputs)))).items():
        if count > 1:
            raise InputError(f"two shards in {folder} would both be written to {target}")
    return shards


def _natural_order(path: Path) -> list[str]:
    """part-2 comes before part-10."""
    return [x.zfill(20) if x.isdecimal() else x for x in re.split(r"(\d+)", path.name)]
