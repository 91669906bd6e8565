import functools
import os
import time
from concurrent.futures.process import BrokenProcessPool

import psutil

from boxpush_eval.simulated.runner import LocalWorkers, Runner


def test_jobs_start_by_their_place_and_a_killed_worker_loses_only_its_own():
    with LocalWorkers(1, {"BOXPUSH_TEST_WORD": "hello"}) as workers:
        runner, ended = Runner(workers), {}
        runner.add("after", functools.partial(os.getenv, "BOXPUSH_TEST_WORD"), 5)
        runner.add("killed", functools.partial(os._exit, 9), 2)
        runner.add("before", functools.partial(abs, -1), 1)
        for job, future in runner:
            ended[job] = future
            if job == "after":
                runner.add("follows", functools.partial(abs, -2), 0)

    assert list(ended) == ["before", "killed", "after", "follows"]
    assert isinstance(ended.pop("killed").exception(), BrokenProcessPool)
    assert [future.result() for future in ended.values()] == [1, "hello", 2]
    assert "BOXPUSH_TEST_WORD" not in os.environ


def test_leaving_the_block_ends_a_busy_worker():
    with LocalWorkers(1) as workers:
        pid = workers.submit(os.getpid, 0).result()
        workers.submit(functools.partial(time.sleep, 1000), 0)

    assert not psutil.pid_exists(pid)
