"""A Dask cluster as the runner's workers."""

import contextlib
import logging
import sys
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import distributed
from distributed.client import FutureCancelledError

from boxpush_core.errors import UserError
from boxpush_eval.simulated.runner import Task, WorkersGone


class Cluster:
    def __init__(self, client: distributed.Client) -> None:
        self._client = client

    def has_room(self) -> bool:
        """Always: an adaptive cluster grows by the length of its queue."""
        return True

    def submit(self, task: Task, place: int) -> "Future[Any]":
        ours: Future[Any] = Future()

        def hand_on(theirs: "distributed.Future[Any]") -> None:
            try:
                ours.set_result(theirs.result())
            except FutureCancelledError:
                ours.set_exception(
                    WorkersGone("the scheduler is gone: run the same command again.")
                )
            except distributed.KilledWorker:
                cause = "it killed several workers, perhaps for lack of memory."
                ours.set_exception(UserError(cause))
            except Exception as error:
                ours.set_exception(error)
            theirs.release()

        key = f"boxpush-{uuid.uuid4().hex}"
        self._client.submit(task, key=key, priority=-place).add_done_callback(hand_on)
        return ours


@contextlib.contextmanager
def connect(scheduler: str) -> Iterator[Cluster]:
    # Dask logs tracebacks when it loses the scheduler. We say so in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"no Dask scheduler answers at {scheduler} ({error}): give the address that "
            "'dask scheduler' printed, such as tcp://HOST:8786."
        ) from None
    with client:
        if not client.nthreads():
            print("The scheduler has no workers yet: the jobs wait for one.", file=sys.stderr)
        yield Cluster(client)
