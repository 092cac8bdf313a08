"""Running every unfinished file of a folder, or of a list, on one pool."""

import logging
from collections.abc import Sequence
from concurrent.futures import as_completed
from contextlib import AbstractContextManager
from pathlib import Path

from pronoun_mt.documents.reading import display_name
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.running.cluster import cluster_pool
from pronoun_mt.running.engine import Engine
from pronoun_mt.running.job import Job, progress
from pronoun_mt.running.pool import Pool, WorkerDiedError
from pronoun_mt.running.processes import local_pool
from pronoun_mt.running.report import Tally
from pronoun_mt.running.shards import STATE, Shards, plan_shards

logger = logging.getLogger(__name__)


def run_files(
    job: Job,
    paths: Sequence[Path],
    output: Path,
    jobs: int | None,
    address: str | None,
    tally: Tally,
) -> None:
    """A bad file is named, and the others finish. `tally` counts them even if one fails."""
    shards = plan_shards(job, paths, output)
    todo = [index for index in range(len(shards.inputs)) if not shards.is_finished(index)]
    if skipped := len(shards.inputs) - len(todo):
        tally.files["finished before"] = skipped
    if not todo:
        return
    (shards.output / STATE).mkdir(parents=True, exist_ok=True)
    failed = []
    try:
        with _pool(shards, jobs, address, len(todo)) as pool, progress("files", len(todo)) as bar:
            running = {pool.submit(_run_shard, (shards, i)): shards.inputs[i] for i in todo}
            for future in as_completed(running):
                # Any other error, such as a model that won't load, would stop every file.
                has_died = isinstance(future.exception(), WorkerDiedError)
                outcome = str(future.exception()) if has_died else future.result()
                if isinstance(outcome, Tally):
                    tally.add(outcome)
                else:
                    name = display_name(running[future])
                    logger.error("%s", outcome if name in outcome else f"{name}: {outcome}")
                    failed.append(running[future].name)
                tally.files["written" if isinstance(outcome, Tally) else "failed"] += 1
                bar.update()
    finally:
        for stale in shards.output.glob(".*.????????.tmp"):  # left by a worker that was killed
            stale.unlink()
    if failed:
        kind = "shards" if shards.is_one_text else "files"
        raise InputError(
            f"{len(failed)} of {len(shards.inputs)} {kind} failed: {', '.join(sorted(failed))}. "
            "The others are finished; run the same command again once these are mended"
        )


def _pool(
    shards: Shards, jobs: int | None, address: str | None, tasks: int
) -> AbstractContextManager[Pool]:
    # To Ray, "local" means that it should start on this machine, where the pool does as well.
    if address and address != "local":
        return cluster_pool(address, shards.job.models, jobs, tasks)
    # Files that are named share one copy of the models, unless more are asked for.
    return local_pool(shards.job.models, jobs if shards.is_one_text else jobs or 1, tasks)


def _run_shard(engine: Engine, shard: tuple[Shards, int]) -> Tally | str:
    """Runs in a worker. Returns the cause if the file is bad."""
    shards, index = shard
    try:
        return shards.run(index, engine.run_all)
    except PronounMTError as error:
        return str(error)
    except OSError as error:
        place = f"{display_name(Path(str(error.filename)))}: " if error.filename else ""
        return f"{place}{error.strerror or error}"
