"""A command's settings, and a file's way from reading to writing."""

import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from pronoun_mt.documents.blocks import Block, DocumentJoiner, Order, segments_of, with_results
from pronoun_mt.documents.files import Reading, open_file
from pronoun_mt.documents.jsonl import format_record
from pronoun_mt.documents.reading import display_name
from pronoun_mt.documents.writing import descriptor_of
from pronoun_mt.running.backlog import Backlog
from pronoun_mt.running.engine import Models, Result
from pronoun_mt.running.report import Report, Tally
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.segment import Segment

_BAR_LOCK = threading.RLock()
# `Engine.run` over chunks, in this process or in a pool, with the results in order.
Runner = Callable[[Iterable[Chunk]], Iterable[list[Result]]]


@dataclass(frozen=True)
class Job:
    models: Models
    reading: Reading = field(default_factory=Reading)
    context: bool = True
    output_format: str = "plain"
    reviewed: bool = False
    bilingual: bool = False
    english_first: bool = False

    def segments(self, blocks: Iterable[Block]) -> Iterator[Segment]:
        """With the file's own pronouns, unless the text is to be translated with none."""
        segments = segments_of(blocks, self.reviewed)
        if self.models.recoverer or self.reviewed:
            return segments
        return (replace(x, pronouns=()) if x.pronouns else x for x in segments)

    def render(self, block: Block, results: Sequence[Result]) -> str:
        if self.models.translator:
            order: Order = "english" if self.english_first else "chinese"
            return block.translated([x.english for x in results], self.bilingual and order)
        segments = [result.segment for result in results]
        if self.output_format == "jsonl":
            return "".join(format_record(record) + "\n" for record in block.records(segments))
        return block.filled(segments, tagged=self.output_format == "tagged")


class Neighbours(NamedTuple):
    """The text on each side of a shard, which is only its context."""

    before: Sequence[Block] = ()
    after: Sequence[Block] = ()


def run_file(
    job: Job, path: Path, output: Path | None, run: Runner, neighbours: Neighbours | None = None
) -> Tally:
    """Each step is lazy, so the file streams through them in constant memory."""
    # Read.
    file = open_file(path, job.reading)
    report = Report(display_name(path), translates=bool(job.models.translator))
    if file.doubt:
        report.warn(file.doubt)
    around, join = neighbours or Neighbours(), DocumentJoiner(job.context)
    before = list(job.segments(map(join, around.before)))
    blocks = Backlog(map(join, file.blocks))
    after = job.segments(map(join, around.after))

    with (
        file.writing(output, same_format=job.output_format != "jsonl") as write,
        progress("lines", hidden=bool(neighbours) or _is_terminal(output)) as bar,
    ):
        # Cast, recover, translate and check, a chunk at a time: see `Engine.run`.
        chunks = job.models.chunks(job.segments(blocks.ahead()), before, after)
        results = itertools.chain.from_iterable(run(chunks))

        # Write.
        for block, own in with_results(blocks.behind(), results):
            with report.on(block, own):
                text = job.render(block, own)
            write(block, text)
            bar.update(len(own))
    return report.finish(file.format.name, file.format.remedy)


def _is_terminal(output: Path | None) -> bool:
    descriptor = descriptor_of(output)
    return descriptor is not None and os.isatty(descriptor)


def progress(unit: str, total: int | None = None, hidden: bool = False) -> tqdm:
    """A bar that shows only on a terminal, and only once the work has taken a second."""
    # tqdm's own lock is a semaphore between processes, which a worker that is killed would leak.
    tqdm.set_lock(_BAR_LOCK)
    return tqdm(total=total, unit=f" {unit}", delay=1, leave=False, disable=hidden or None)
