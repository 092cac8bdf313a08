"""`--jobs`: the engine in several processes, with the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any

from pronoun_mt.errors import PronounMTError
from pronoun_mt.running.engine import Engine, Models, Result, Work, cut_work
from pronoun_mt.text.segment import Segment

_QUEUED_PER_JOB = 2
_models: Models  # set in each worker


class Pool:
    def __init__(self, models: Models, jobs: int) -> None:
        self.models, self.jobs = models, jobs
        # CUDA and OpenMP don't survive a fork.
        context = multiprocessing.get_context("spawn")
        self._executor = ProcessPoolExecutor(jobs, context, _start_worker, (models,))

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: Any) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        # Nothing is left to save, and unloading torch takes most of a second.
        for worker in multiprocessing.active_children():
            worker.terminate()

    def stream(self, segments: Iterable[Segment]) -> Iterator[Result]:
        pending: deque[Future[list[Result]]] = deque()
        try:
            for work in cut_work(segments, self.models):
                pending.append(self._executor.submit(_run, work))
                if len(pending) > _QUEUED_PER_JOB * self.jobs:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BrokenProcessPool:
            raise PronounMTError(
                "a worker died, perhaps for want of memory; try fewer --jobs"
            ) from None


def _start_worker(models: Models) -> None:
    global _models
    _models = models
    os.environ["OMP_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


@cache
def _engine() -> Engine:
    """Loaded with the first chunk, as an error in `_start_worker` wouldn't reach the parent."""
    return Engine(_models)


def _run(work: Work) -> list[Result]:
    return _engine().run(work)
