"""`--ray-address`: workers on a Ray cluster that the user runs.

We never start Ray ourselves. It would listen on every interface, and ask cloud metadata addresses
where it is, even with its statistics off.
"""

import logging
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pronoun_mt.errors import PronounMTError, SetupError, require_extra
from pronoun_mt.running.engine import Models
from pronoun_mt.running.pool import InProcess, Pool, T, Task, WorkerDiedError


@contextmanager
def cluster_pool(address: str, models: Models, jobs: int | None, tasks: int) -> Iterator[Pool]:
    """Without `jobs`, one worker for each GPU, or else for each core, but no more than `tasks`."""
    require_extra("ray", "ray")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise SetupError(f"can't reach Ray at {address}: {error}") from error
    try:
        resources = ray.cluster_resources()
        gpus = 0 if models.device == "cpu" else int(resources.get("GPU", 0))
        if models.device.startswith("cuda") and not gpus:
            raise SetupError(f"can't use device {models.device}: Ray has no GPU; use --device cpu")
        cores = max(int(resources.get("CPU", 0)), 1)
        size = min(jobs or gpus or cores, cores, tasks)
        share = 1 / math.ceil(size / gpus) if gpus else 0
        # Ray shows a worker only its own GPU, so an index means nothing there.
        models = replace(models, device=models.device.partition(":")[0])
        actor = ray.remote(num_cpus=1, num_gpus=share)(InProcess)
        with Pool([_Actor(actor, models) for _ in range(size)]) as pool:
            yield pool
    finally:
        ray.shutdown()


class _Actor:
    def __init__(self, actor: Any, models: Models) -> None:
        self._actor, self._models = actor, models
        self._running: Any = None

    def run(self, task: Task[T], item: T) -> Any:
        import ray

        self._running = self._running or self._actor.remote(self._models)
        try:
            return ray.get(self._running.run.remote(task, item))
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, PronounMTError | OSError):
                raise error.cause from None
            raise
        except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError):
            self._running = None
            raise WorkerDiedError from None

    def stop(self) -> None:
        import ray

        if self._running:
            ray.kill(self._running)
