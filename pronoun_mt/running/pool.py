"""Workers that each load the engine once, and run tasks on it. Results come back in order."""

import itertools
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from pronoun_mt.errors import PronounMTError
from pronoun_mt.running.engine import Engine, Models, Result
from pronoun_mt.text.chunks import Chunk

T = TypeVar("T")
Task = Callable[[Engine, T], Any]

_ATTEMPTS = 3
_QUEUED_PER_WORKER = 2


class WorkerDiedError(PronounMTError):
    """The task may be given to the worker again, which then starts afresh."""


class Worker(Protocol):
    def run(self, task: Task[T], item: T) -> Any: ...

    def stop(self) -> None: ...


class InProcess:
    """The worker that does the work itself. Each of the others holds one."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._engine: Engine | None = None

    def run(self, task: Task[T], item: T) -> Any:
        self._engine = self._engine or Engine(self._models)
        return task(self._engine, item)


class Pool:
    """One thread for each worker hands it tasks, and waits for their results."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self._workers = workers
        self._idle = queue.SimpleQueue[Worker]()
        for worker in workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(workers))
        self._is_closed = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def submit(self, task: Task[T], item: T) -> Future[Any]:
        return self._threads.submit(self._run, task, item)

    def run_all(self, chunks: Iterable[Chunk]) -> Iterator[list[Result]]:
        """Reads only a few chunks ahead, so memory doesn't grow with the file."""
        futures = (self.submit(Engine.run, chunk) for chunk in chunks)
        pending = deque(itertools.islice(futures, _QUEUED_PER_WORKER * len(self._workers)))
        while pending:
            pending.extend(itertools.islice(futures, 1))
            yield pending.popleft().result()

    def _run(self, task: Task[T], item: T) -> Any:
        worker = self._idle.get()
        try:
            for _ in range(_ATTEMPTS):
                with suppress(WorkerDiedError):
                    return None if self._is_closed else worker.run(task, item)
        finally:
            self._idle.put(worker)
        raise WorkerDiedError(
            f"a worker died {_ATTEMPTS} times, perhaps for want of memory; try fewer --jobs"
        )
