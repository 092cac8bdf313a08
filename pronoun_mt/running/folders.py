"""Running every unfinished shard of a folder on a pool."""

import logging
from concurrent.futures import as_completed
from pathlib import Path

from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.running.cluster import cluster_pool
from pronoun_mt.running.engine import Engine
from pronoun_mt.running.job import Job, progress
from pronoun_mt.running.pool import WorkerDiedError
from pronoun_mt.running.processes import local_pool
from pronoun_mt.running.shards import STATE, Shards, plan_shards

logger = logging.getLogger(__name__)


def run_folder(job: Job, folder: Path, output: Path, jobs: int | None, address: str | None) -> None:
    shards = plan_shards(job, folder, output)
    todo = [index for index in range(len(shards.inputs)) if not shards.is_finished(index)]
    if not todo:
        return
    (shards.output / STATE).mkdir(parents=True, exist_ok=True)
    # To Ray, "local" means that it should start on this machine, where the pool does as well.
    workers = (
        cluster_pool(address, job.models, jobs, len(todo))
        if address and address != "local"
        else local_pool(job.models, jobs, len(todo))
    )
    failed = []
    try:
        with workers as pool, progress("shards", len(todo)) as bar:
            paths = {pool.submit(_run_shard, (shards, i)): shards.inputs[i] for i in todo}
            for future in as_completed(paths):
                # Any other error, such as a model that won't load, would stop every shard.
                has_died = isinstance(future.exception(), WorkerDiedError)
                if cause := str(future.exception()) if has_died else future.result():
                    name = str(paths[future])
                    logger.error("%s", cause if name in cause else f"{name}: {cause}")
                    failed.append(paths[future].name)
                bar.update()
    finally:
        for stale in shards.output.glob(".*.????????.tmp"):  # left by a worker that was killed
            stale.unlink()
    if failed:
        raise InputError(
            f"{len(failed)} of {len(shards.inputs)} shards failed: {', '.join(sorted(failed))}. "
            "The others are finished; run the same command again once these are mended"
        )


def _run_shard(engine: Engine, shard: tuple[Shards, int]) -> str | None:
    """Runs in a worker. Returns the cause if the shard is bad."""
    shards, index = shard
    try:
        shards.run(index, engine.run_all)
    except (PronounMTError, OSError) as error:
        return str(error)
    return None
