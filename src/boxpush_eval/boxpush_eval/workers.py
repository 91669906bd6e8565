"""Runs jobs on all cores, with one progress bar."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from boxpush_core.errors import UserError
from boxpush_core.process import stop_requested
from boxpush_core.progress import progress
from boxpush_eval.evaluation import Job, run_job
from boxpush_eval.results import Run

_in_worker: dict[str, Any] = {}


def run_jobs(jobs: Sequence[Job], workers: int | None = None) -> Iterator[Run]:
    """The runs, in the jobs' order. They do not depend on the number of workers."""
    workers = min(workers or len(os.sched_getaffinity(0)), len(jobs))
    total_s = round(sum(job.seconds for job in jobs))
    with progress("evaluating", total_s, "simulated s") as bar:
        # Not forked: the caller may have started TensorFlow's or DDS's threads.
        context = multiprocessing.get_context("spawn")
        done_s = context.Value("d", 0.0)
        pool = ProcessPoolExecutor(workers, context, _start_worker, (done_s,))
        try:
            for future in [pool.submit(_work, job) for job in jobs]:
                while not wait([future], timeout=0.2).done:
                    bar.update(int(done_s.value) - bar.n)
                yield future.result()
            bar.update(total_s - bar.n)
        except BrokenProcessPool:
            raise UserError(
                "a worker was killed, perhaps for lack of memory: try fewer --workers."
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(done_s: Any) -> None:
    _in_worker.update(done_s=done_s, stop=stop_requested())


def _work(job: Job) -> Run:
    return run_job(job, _advance)


def _advance(seconds: float) -> None:
    if _in_worker["stop"].is_set():
        raise KeyboardInterrupt
    with _in_worker["done_s"].get_lock():
        _in_worker["done_s"].value += seconds
