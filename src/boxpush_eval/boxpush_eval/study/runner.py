"""Hands each job to a cluster once all that it needs is there, and keeps its row."""

import functools
import sys
import uuid
from collections.abc import Sequence

from distributed import Client, KilledWorker, as_completed
from distributed.client import FutureCancelledError

from boxpush_core.errors import UserError
from boxpush_core.extras import how_to_install
from boxpush_core.progress import progress
from boxpush_core.tables import printable
from boxpush_eval.study.jobs import Job, Training
from boxpush_eval.study.store import Store
from boxpush_eval.study.work import perform


def run_all(wanted: Sequence[Job], store: Store, client: Client) -> list[str]:
    """Returns why jobs failed. A failure holds up only the jobs that need its result."""
    places = {job.id: place for place, job in enumerate(store.left(wanted))}
    started: dict[str, Job] = {}  # by Dask's key
    tried: set[str] = set()
    failures: list[str] = []
    finishing = as_completed(loop=client.loop)

    with progress("study", len(places), "jobs") as bar:

        def start_those_ready() -> None:
            left = store.left(wanted)
            bar.total, blocking = bar.n + len(left), {job.id for job in left}
            for job in left:
                if job.id not in tried and blocking.isdisjoint(each.id for each in job.needs):
                    key = f"{job.id}-{uuid.uuid4().hex}"
                    started[key] = job
                    tried.add(job.id)
                    # In the plan's order, so that whole experiments finish early.
                    priority = -places.get(job.id, 0)
                    task = functools.partial(perform, job, store.out)
                    finishing.add(client.submit(task, key=key, priority=priority))

        start_those_ready()
        for future in finishing:
            job = started.pop(future.key)
            try:
                if row := future.result():
                    store.add(row)
            except FutureCancelledError:
                raise UserError("the scheduler is gone: run the same command to go on.") from None
            except Exception as error:  # A full GPU, say, must not end the other jobs.
                failures.append(printable(f"{job.noun} of {job.name} failed: {_cause(error)}"))
                bar.write(failures[-1], sys.stderr)
            future.release()
            bar.update()
            if job.noun != "run":
                seed = f", seed {job.seed}" if isinstance(job, Training) else ""
                bar.set_postfix_str(f"made {job.noun} {job.name}{seed}", refresh=False)
                start_those_ready()
    return failures


def _cause(error: Exception) -> str:
    if isinstance(error, KilledWorker):
        return "it killed several workers, perhaps for lack of memory."
    if isinstance(error, ModuleNotFoundError):
        return how_to_install(error.name or "")
    if isinstance(error, UserError | OSError):
        return str(error)
    return f"{type(error).__name__}: {error}"
