"""A folder of shards, each done alone but with its neighbours' lines as context."""

import itertools
import json
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pronoun_mt.cast.cast import MEMORY
from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.files import SUBTITLES, open_file
from pronoun_mt.documents.writing import open_output, write_lines
from pronoun_mt.errors import PronounMTError
from pronoun_mt.running.job import Job, Stream
from pronoun_mt.text.chunks import AFTER, BEFORE

STATE = ".pronoun-mt"


@dataclass(frozen=True)
class Shards:
    job: Job
    inputs: list[Path]
    digests: list[str]
    output: Path
    settings: str  # a fingerprint of the job and its models

    def output_of(self, index: int) -> Path:
        name = self.inputs[index].name.removesuffix(".gz")
        adds_suffix = self.job.output_format == "jsonl" and not name.endswith(".jsonl")
        return self.output / (name + ".jsonl" * adds_suffix)

    def is_finished(self, index: int) -> bool:
        try:
            stamp = json.loads(self._stamp_path(index).read_bytes())
            is_current = stamp == self._stamp(index, stamp["before"], stamp["after"])
        except (OSError, ValueError, LookupError, TypeError):
            return False
        return bool(is_current) and self.output_of(index).exists()

    def run(self, index: int, stream: Stream) -> None:
        target = self.output_of(index)
        file = open_file(self.inputs[index], self.job.reading)
        (before, reach_before), (after, reach_after) = (
            self._context(index, step)
            if self.job.context and file.format not in SUBTITLES
            else ([], 0)
            for step in (-1, 1)
        )
        blocks = _joined(itertools.chain(before, file.blocks, after))
        # The shard's length isn't known, so the last few outputs are held back until the end.
        ahead, behind = itertools.tee(
            itertools.islice(self.job.outputs(blocks, stream), len(before), None)
        )
        self._stamp_path(index).unlink(missing_ok=True)
        with open_output(target) as output:
            output.writelines(
                text
                for _, text in zip(itertools.islice(ahead, len(after), None), behind, strict=False)
            )
        write_lines(
            self._stamp_path(index), [json.dumps(self._stamp(index, reach_before, reach_after))]
        )

    def _context(self, index: int, step: int) -> tuple[list[Block], int]:
        """The nearest blocks on one side, and how many shards away the search for them ended."""
        wanted = AFTER if step > 0 else MEMORY if self.job.models.cast else BEFORE
        found: list[Block] = []
        reach = 0
        while len(found) < wanted:
            reach += 1
            if not 0 <= index + step * reach < len(self.inputs):
                break
            try:
                file = open_file(self.inputs[index + step * reach], self.job.reading)
                if file.format in SUBTITLES:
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


def _joined(blocks: Iterable[Block]) -> Iterator[Block]:
    """A shard's first row opens a document only if its id differs from the row before."""
    previous = None
    for block in blocks:
        continues = block.spoken and block.document is not None and block.document == previous
        yield replace(block, opens_document=False) if continues and block.opens_document else block
        previous = block.document if block.spoken else previous
