"""A command's settings, and how they turn a file's blocks into output."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from pronoun_mt.documents.blocks import Block, segments_of, with_results
from pronoun_mt.documents.files import Reading, open_file
from pronoun_mt.documents.reading import display_name
from pronoun_mt.documents.writing import open_output
from pronoun_mt.running.engine import Engine, Models, Result
from pronoun_mt.running.progress import progress
from pronoun_mt.text.segment import Segment
from pronoun_mt.text.tagged import TAG

logger = logging.getLogger(__name__)

Stream = Callable[[Iterable[Segment]], Iterable[Result]]


@dataclass(frozen=True)
class Job:
    models: Models
    reading: Reading
    context: bool = True
    output_format: str = "plain"
    reviewed: bool = False
    bilingual: bool = False

    def segments(self, blocks: Iterable[Block]) -> Iterator[Segment]:
        return segments_of(blocks, self.reviewed)

    def outputs(self, blocks: Iterable[Block], stream: Stream) -> Iterator[str]:
        """The text to write for each block."""
        if not self.context:
            blocks = (replace(block, opens_document=True) for block in blocks)
        for block, results in with_results(blocks, lambda ahead: stream(self.segments(ahead))):
            segments = [result.segment for result in results]
            if self.models.translate:
                yield block.translated([result.english for result in results], self.bilingual)
            elif self.output_format == "jsonl":
                yield "".join(
                    json.dumps(r, ensure_ascii=False) + "\n" for r in block.records(segments)
                )
            else:
                yield block.filled(segments, self.output_format == "tagged")


def run_file(job: Job, path: Path, output: Path | None, jobs: int) -> None:
    from pronoun_mt.running.pool import Pool

    file = open_file(path, job.reading)
    if job.models.translate and not job.reviewed and any(map(TAG.search, file.head)):
        logger.warning("%s has tags such as <我>; give --reviewed to use them", display_name(path))
    with (
        open_output(output) as stream,
        Pool(job.models, jobs) if jobs > 1 else nullcontext(Engine(job.models)) as engine,
        progress("lines", hidden=stream.isatty()) as bar,
    ):
        for text in job.outputs(file.blocks, engine.stream):
            stream.write(text)
            bar.update(text.count("\n"))
