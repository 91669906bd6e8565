"""The Dask cluster that does the jobs."""

import contextlib
import logging
import os
import sys
from collections.abc import Iterator

import dask.config
from distributed import Client, LocalCluster

from boxpush_core.errors import UserError

# A thread each, so that a model does not depend on the number of workers.
_LIBRARIES = "OMP_NUM", "OPENBLAS_NUM", "TF_NUM_INTRAOP", "TF_NUM_INTEROP"
_ENVIRONMENT = {f"{name}_THREADS": 1 for name in _LIBRARIES} | {
    "OPENCV_FOR_THREADS_NUM": 1,
    # Or each training step fetches its large arrays from the kernel anew.
    "MALLOC_MMAP_THRESHOLD_": 1_000_000_000,
    "MALLOC_TRIM_THRESHOLD_": 2_000_000_000,
}
_LOCAL = {
    "distributed.nanny.pre-spawn-environ": _ENVIRONMENT,
    # Watching jobs that take seconds to hours a hundred times a second only slows them.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.tick.limit": "1h",
    "distributed.admin.system-monitor.interval": "5s",
}


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int | None, jobs: int) -> Iterator[Client]:
    """To the scheduler at this address, or else to a new cluster on this machine."""
    with contextlib.ExitStack() as stack:
        if scheduler:
            try:
                client = Client(scheduler, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise UserError(
                    f"no Dask scheduler answers at {scheduler} ({error}): give the address that "
                    "'dask scheduler' printed, such as tcp://HOST:8786."
                ) from None
            if not client.nthreads():
                print("The scheduler has no workers yet: the jobs wait for one.", file=sys.stderr)
        else:
            stack.enter_context(dask.config.set(_LOCAL))
            # Dask runs whatever it is sent: so loopback only, and with keys made for this study.
            cluster = LocalCluster(
                n_workers=min(workers or len(os.sched_getaffinity(0)), jobs),
                threads_per_worker=1,
                memory_limit=0,
                env={"MUJOCO_GL": "disable"},  # A shell's OSMesa would crash TensorFlow.
                host="127.0.0.1",
                security=True,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            client = Client(stack.enter_context(cluster), set_as_default=False)
        yield stack.enter_context(client)
