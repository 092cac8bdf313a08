"""A folder of shards on Ray Data."""

import logging
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pronoun_mt.bundles.folders import built_in_names, sha256
from pronoun_mt.errors import InputError, PronounMTError, SetupError, require_extra
from pronoun_mt.running.engine import Engine
from pronoun_mt.running.fingerprint import fingerprint
from pronoun_mt.running.job import Job
from pronoun_mt.running.progress import progress
from pronoun_mt.running.shards import STATE, Shards

logger = logging.getLogger(__name__)

_ATTEMPTS = 3


def run_folder(job: Job, folder: Path, output: Path, jobs: int | None, address: str | None) -> None:
    require_extra("ray", "ray")
    shards = plan_shards(job, folder, output)
    todo = [index for index in range(len(shards.inputs)) if not shards.is_finished(index)]
    if not todo:
        return
    (shards.output / STATE).mkdir(parents=True, exist_ok=True)
    failed = []
    with (
        tempfile.TemporaryDirectory(dir=shards.output / STATE) as attempts,
        _connection(address, jobs) as ray,
        progress("shards", len(todo)) as bar,
    ):
        for row in _dataset(ray, shards, todo, jobs, Path(attempts)).iter_batches(batch_size=None):
            for index, error, is_fatal in zip(
                row["index"], row["error"], row["fatal"], strict=True
            ):
                if is_fatal:
                    raise PronounMTError(error)
                if error:
                    name = str(shards.inputs[index])
                    logger.error("%s", error if name in error else f"{name}: {error}")
                    failed.append(shards.inputs[index].name)
                bar.update()
    for stale in shards.output.glob(".*.????????.tmp"):  # left by a worker that was killed
        stale.unlink()
    if failed:
        raise InputError(
            f"{len(failed)} of {len(shards.inputs)} shards failed: {', '.join(sorted(failed))}. "
            "The others are finished; run the same command again once these are mended"
        )


def plan_shards(job: Job, folder: Path, output: Path) -> Shards:
    folder, output = folder.resolve(), output.resolve()
    if folder == output:
        raise InputError("the output folder can't be the folder of shards")
    files = (path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    inputs = sorted(files, key=_natural_order)
    # A worker may start in another directory.
    models = replace(
        job.models, model=_absolute(job.models.model), translator=_absolute(job.models.translator)
    )
    job = replace(job, models=models)
    shards = Shards(job, inputs, list(map(_digest, inputs)), output, fingerprint(job))
    for target, count in Counter(map(shards.output_of, range(len(inputs)))).items():
        if count > 1:
            raise InputError(f"two shards in {folder} would both be written to {target}")
    return shards


def _natural_order(path: Path) -> list[str]:
    """part-2 comes before part-10."""
    return [x.zfill(20) if x.isdecimal() else x for x in re.split(r"(\d+)", path.name)]


def _absolute(model: str | Path | None) -> str | Path | None:
    is_path = model and model not in built_in_names() and os.path.exists(model)  # noqa: PTH110
    return Path(model).resolve() if model and is_path else model


def _digest(path: Path) -> str:
    return sha256(path) if os.access(path, os.R_OK) else ""


@contextmanager
def _connection(address: str | None, jobs: int | None) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray
    import ray.data

    # Otherwise Ray's core warns of a restart hazard, which arguments that we hold don't have.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    # A local Ray keeps to the loopback interface. Only shard numbers go through its store.
    local = {
        "num_cpus": jobs,
        "include_dashboard": False,
        "object_store_memory": 100 << 20,
        "_node_ip_address": "127.0.0.1",
    }
    try:
        with _muted_stderr():  # where Ray's core announces that log level
            ray.init(
                address or "local",
                logging_level=logging.ERROR,
                log_to_driver=False,
                **({} if address else local),
            )
    except (ConnectionError, ValueError) as error:
        raise SetupError(f"can't reach Ray at {address or 'this machine'}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = False
    try:
        yield ray
    finally:
        ray.shutdown()


@contextmanager
def _muted_stderr() -> Iterator[None]:
    with Path(os.devnull).open("wb") as null, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(null.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


def _dataset(ray: Any, shards: Shards, todo: list[int], jobs: int | None, attempts: Path) -> Any:
    resources, device = ray.cluster_resources(), shards.job.models.device
    gpus = 0 if device == "cpu" else int(resources.get("GPU", 0))
    if device.startswith("cuda") and not gpus:
        raise SetupError(f"can't use device {device}: Ray has no GPU; use --device cpu")
    cpus = max(int(resources.get("CPU", 0)), 1)
    workers = min(jobs or gpus or cpus, cpus, len(todo))
    # Ray shows each worker only its own GPU.
    models = replace(shards.job.models, device="cuda" if gpus else "cpu")
    return ray.data.from_items(
        [{"index": index} for index in todo], override_num_blocks=len(todo)
    ).map(
        _Worker,
        fn_constructor_args=(replace(shards, job=replace(shards.job, models=models)), attempts),
        compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
        num_cpus=1,
        num_gpus=1 / -(-workers // gpus) if gpus else 0,
    )


class _Worker:
    """Loads the models once. If it dies, Ray starts another and gives it the same shard."""

    def __init__(self, shards: Shards, attempts: Path) -> None:
        self._shards, self._attempts = shards, attempts
        self._engine: Engine | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        index, error = int(row["index"]), ""
        with (self._attempts / str(index)).open("ab") as attempts:
            attempts.write(b".")
            if attempts.tell() > _ATTEMPTS:
                return {
                    "index": index,
                    "error": f"its worker died {_ATTEMPTS} times",
                    "fatal": False,
                }
        try:
            self._engine = self._engine or Engine(self._shards.job.models)
            self._shards.run(index, self._engine.stream)
        except (PronounMTError, OSError) as failure:
            error = str(failure)
        return {"index": index, "error": error, "fatal": self._engine is None}
