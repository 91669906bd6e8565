"""The job runner of `evaluate`, `study` and `demo`, and the worker processes that it feeds."""

import contextlib
import heapq
import itertools
import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import IO, Any, Protocol

from boxpush_core.errors import UserError

Task = Callable[[], Any]  # It must pickle.

_TICK_S = 0.2
_CLEANING_UP_S = 3.0


class WorkersGone(UserError):
    """The exception of every job that no worker is left to do."""


class Workers(Protocol):
    """Where tasks run: processes of this machine, or a cluster."""

    def has_room(self) -> bool: ...

    def submit(self, task: Task, place: int) -> "Future[Any]": ...


class Runner[Job]:
    """Starts the job with the lowest place first, and yields each job as it ends."""

    def __init__(self, workers: Workers, tick: Callable[[], object] = lambda: None) -> None:
        """`tick` is called a few times a second during the wait, to show progress."""
        self._workers, self._tick = workers, tick
        self._waiting: list[tuple[int, int, Job, Task]] = []
        self._ties = itertools.count()

    def add(self, job: Job, task: Task, place: int) -> None:
        """Also while iterating, as when one job's result lets others start."""
        heapq.heappush(self._waiting, (place, next(self._ties), job, task))

    def __iter__(self) -> Iterator[tuple[Job, "Future[Any]"]]:
        running: dict[Future[Any], Job] = {}
        ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        while self._waiting or running:
            while self._waiting and ended.empty() and self._workers.has_room():
                place, _, job, task = heapq.heappop(self._waiting)
                future = self._workers.submit(task, place)
                running[future] = job
                future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=_TICK_S)
            except queue.Empty:
                pass
            else:
                yield running.pop(future), future
            self._tick()


class LocalWorkers(contextlib.AbstractContextManager["LocalWorkers"]):
    """Processes that start when they are needed, and end with the block or with this process.

    Each has a pool to itself, since a pool fails all its jobs when one of its workers is killed.
    That worker's own job fails with BrokenProcessPool.
    """

    def __init__(self, count: int | None, environment: Mapping[str, str] | None = None) -> None:
        count = count or len(os.sched_getaffinity(0))
        self._environment = environment or {}
        # Not forked: the caller may have started TensorFlow's or DDS's threads.
        self._context = multiprocessing.get_context("spawn")
        # The workers wait for this pipe to close, which even a SIGKILL of this process does.
        self._lifeline, self._our_end = self._context.Pipe(duplex=False)
        self._progress = self._context.RawArray("d", count)
        self._pools: dict[int, ProcessPoolExecutor] = {}
        self._latest: list[Future[Any] | None] = [None] * count

    @property
    def progress(self) -> float:
        """The sum of what all tasks have told `advance`."""
        return float(sum(self._progress))

    def has_room(self) -> bool:
        return self._first_idle() is not None

    def submit(self, task: Task, place: int) -> "Future[Any]":
        number = self._first_idle()
        assert number is not None
        if number in self._pools:
            with contextlib.suppress(BrokenProcessPool):
                return self._submit_to(number, task)
        arguments = self._lifeline, self._progress, number
        with _for_a_child({}):  # The first pool starts Python's resource tracker.
            self._pools[number] = ProcessPoolExecutor(1, self._context, _start_worker, arguments)
        with _for_a_child(self._environment):
            return self._submit_to(number, task)

    def _first_idle(self) -> int | None:
        return next((n for n, job in enumerate(self._latest) if not job or job.done()), None)

    def _submit_to(self, number: int, task: Task) -> "Future[Any]":
        self._latest[number] = future = self._pools[number].submit(_perform, task)
        return future

    def __exit__(self, *_: object) -> None:
        self._our_end.close()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
        self._lifeline.close()


@contextlib.contextmanager
def _for_a_child(environment: Mapping[str, str]) -> Iterator[None]:
    """What a process started meanwhile inherits. The terminal's signals are for us alone."""
    before = dict(os.environ)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    os.environ.update(environment)
    try:
        yield
    finally:
        for name in environment:
            del os.environ[name]
        os.environ.update(before)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


_in_worker: dict[str, Any] = {}


def advance(amount: float) -> None:
    """For a task on a local worker, to tell how far it has come."""
    _in_worker["progress"][_in_worker["number"]] += amount


def _start_worker(lifeline: Connection, progress: Any, number: int) -> None:
    _in_worker.update(progress=progress, number=number, working=False, ending=False)

    def end(*_: object) -> None:
        if not _in_worker["working"]:
            os._exit(1)
        if not _in_worker["ending"]:
            _in_worker["ending"] = True
            raise SystemExit  # So that the task removes its half-written files.

    def end_with_parent() -> None:
        lifeline.poll(None)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        time.sleep(_CLEANING_UP_S)  # A task inside a C library may not notice the signal.
        os._exit(1)

    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _perform(task: Task) -> Any:
    _in_worker["working"] = True
    try:
        return task()
    finally:
        _in_worker["working"] = False
        if _in_worker["ending"]:
            os._exit(1)


@contextlib.contextmanager
def stderr_to(file: IO[str]) -> Iterator[None]:
    """Keeps a task's chatter off the terminal. By descriptor too, since C libraries print."""
    sys.stderr.flush()
    saved = os.dup(2)
    os.dup2(file.fileno(), 2)
    try:
        with contextlib.redirect_stderr(file):
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
