"""Hands each job to the runner once all that it needs is there, and keeps its row."""

import contextlib
import functools
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool

from boxpush_core.cli.extras import how_to_install
from boxpush_core.cli.progress import progress
from boxpush_core.cli.tables import printable
from boxpush_core.errors import UserError
from boxpush_eval.simulated.runner import LocalWorkers, Runner, Workers, WorkersGone
from boxpush_eval.study.planning.jobs import Job, Running
from boxpush_eval.study.running.work import perform
from boxpush_eval.study.storage.store import Store

WORKER_ENVIRONMENT = {
    "MUJOCO_GL": "disable",  # A shell's OSMesa would crash TensorFlow.
    # Or each training step fetches its large arrays from the kernel anew.
    "MALLOC_MMAP_THRESHOLD_": "1000000000",
    "MALLOC_TRIM_THRESHOLD_": "2000000000",
}
# So that a model does not depend on the number of workers.
_ONE_THREAD = {"OPENCV_FOR_THREADS_NUM": "1"} | {
    f"{name}_THREADS": "1"
    for name in ("OMP_NUM", "OPENBLAS_NUM", "TF_NUM_INTRAOP", "TF_NUM_INTEROP")
}
_ATTEMPTS = 3  # of a job whose worker is killed


def workers_for(
    scheduler: str | None, count: int | None
) -> contextlib.AbstractContextManager[Workers]:
    """Those of the Dask scheduler at this address, or else processes of this machine."""
    if not scheduler:
        return LocalWorkers(count, WORKER_ENVIRONMENT | _ONE_THREAD)

    from boxpush_eval.study.running.cluster import connect

    return connect(scheduler)


def run_all(
    wanted: Sequence[Job], store: Store, workers: Workers, what: str = "study"
) -> list[str]:
    """Returns why jobs failed. A failure holds up only the jobs that need its result."""
    # In the plan's order, so that whole experiments finish early.
    places = {job.id: place for place, job in enumerate(store.left(wanted))}
    attempts: Counter[str] = Counter()
    failures: list[str] = []

    with progress(what, len(places), "jobs") as bar:
        bar.miniters, bar.dynamic_miniters = 0, False  # Or its clock stands still during a job.
        runner = Runner[Job](workers, tick=lambda: bar.update(0))

        def start(job: Job) -> None:
            attempts[job.id] += 1
            runner.add(job, functools.partial(perform, job, store.out), places.get(job.id, 0))

        def start_those_ready() -> None:
            left = store.left(wanted)
            bar.total, blocking = bar.n + len(left), {job.id for job in left}
            for job in left:
                if not attempts[job.id] and blocking.isdisjoint(each.id for each in job.needs):
                    start(job)

        start_those_ready()
        for job, future in runner:
            error = future.exception()
            if isinstance(error, WorkersGone):
                raise error
            if isinstance(error, BrokenProcessPool) and attempts[job.id] < _ATTEMPTS:
                start(job)
                continue
            if error:  # A full GPU, say, must not end the other jobs.
                failures.append(printable(f"{job.noun} of {job.name} failed: {_cause(error)}"))
                bar.write(failures[-1], sys.stderr)
            elif row := future.result():
                store.add(row)
            bar.update()
            if not isinstance(job, Running):
                start_those_ready()
    return failures


def _cause(error: BaseException) -> str:
    if isinstance(error, BrokenProcessPool):
        return "it killed several workers, perhaps for lack of memory."
    if isinstance(error, ModuleNotFoundError):
        return how_to_install(error.name or "")
    if isinstance(error, UserError | OSError):
        return str(error)
    return f"{type(error).__name__}: {error}"
