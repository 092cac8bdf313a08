"""`--jobs`: workers in processes on this machine. They talk through pipes, and open no port."""

import logging
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from pronoun_mt.devices import count_gpus, showing_only
from pronoun_mt.errors import PronounMTError
from pronoun_mt.running.engine import Models
from pronoun_mt.running.pool import InProcess, Pool, T, Task, WorkerDiedError

_SPAWN = multiprocessing.get_context("spawn")  # CUDA and OpenMP don't survive a fork


def local_pool(models: Models, jobs: int | None, tasks: int | None = None) -> Pool:
    """Without `jobs`, one worker for each GPU, or else for each core, but no more than `tasks`."""
    gpus = 0 if models.device == "cpu" else count_gpus()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    size = jobs or gpus or cores or 1
    size = min(size, tasks or size)
    return Pool([_Process(models, number, gpus, size) for number in range(size)])


class _Process:
    def __init__(self, models: Models, number: int, gpus: int, workers: int) -> None:
        self._arguments = models, number, gpus, workers
        self._running: tuple[Any, Connection] | None = None
        self._lock = threading.Lock()
        self._is_stopped = False

    def run(self, task: Task[T], item: T) -> Any:
        with self._lock:  # so that `stop` can't miss a process that is just starting
            if self._is_stopped:
                raise WorkerDiedError
            self._running = self._running or self._start()
            _, pipe = self._running
        try:
            pipe.send((task, item))
            result, error = pipe.recv()
        except (EOFError, OSError):
            self._end()
            raise WorkerDiedError from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._is_stopped = True
        self._end()

    def _end(self) -> None:
        with self._lock:
            if self._running:
                process, _ = self._running
                process.kill()  # it has nothing to save, and unloading torch takes a second
                process.join()
            self._running = None

    def _start(self) -> tuple[Any, Connection]:
        ours, theirs = _SPAWN.Pipe()
        process = _SPAWN.Process(target=_serve, args=(theirs, *self._arguments))
        with theirs, _interrupts_held():
            process.start()
        return process, ours


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C can't reach it before `_serve` ignores that."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # its own start would let Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, models: Models, number: int, gpus: int, workers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if workers > 1:
        os.environ["OMP_NUM_THREADS"] = "1"
    if number:  # the first worker says for all of them why a GPU isn't used
        logging.getLogger("pronoun_mt.devices").disabled = True
    if gpus > 1 and ":" not in models.device:
        os.environ.update(showing_only(number % gpus))
    worker = InProcess(models)
    while True:
        try:
            task, item = pipe.recv()
        except (EOFError, OSError):  # the parent has gone
            return
        try:
            pipe.send((worker.run(task, item), None))
        except (PronounMTError, OSError) as error:
            pipe.send((None, error))
        except Exception:  # a fault of ours, whose traceback wouldn't survive pickling
            pipe.send((None, RuntimeError(traceback.format_exc())))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
