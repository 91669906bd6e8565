"""With a real scheduler and real workers, all on loopback."""

import json
import shutil
import socket
import subprocess
import time
from dataclasses import replace

import dask.config
import pytest

from boxpush_core.errors import UserError
from boxpush_eval.simulated.runner import LocalWorkers
from boxpush_eval.study.running.cluster import connect
from boxpush_eval.study.running.scheduling import run_all
from boxpush_eval.study.running.work import perform
from boxpush_eval.study.storage.store import UNFINISHED, Store
from studies import planned, write_experiment

NO_PAGES = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def eventually(condition):
    deadline_s = time.monotonic() + 200
    while not (result := condition()):
        assert time.monotonic() < deadline_s
        time.sleep(0.02)
    return result


@pytest.fixture
def start():
    started = []

    def start(*command, **options):
        started.append(subprocess.Popen(list(map(str, command)), **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_killed_worker_loses_only_its_job(start, tmp_path):
    found = tmp_path / "scheduler.json"
    start("dask", "scheduler", "--port", 0, "--scheduler-file", found, *NO_PAGES)
    address = json.loads(eventually(lambda: found.exists() and found.read_text()))["address"]
    worker = "dask", "worker", address, "--nthreads", 1, "--no-nanny", *NO_PAGES
    doomed = start(*worker)
    evaluations = {"short": {"steady": True, "seconds": 20, "robots": 4, "runs": 6}}
    file = write_experiment(
        tmp_path, policies={"o": {"driver": "onboard"}}, evaluations=evaluations
    )
    out = tmp_path / "out"
    study = start("boxpush", "study", file, "--scheduler", address, "--out", out)

    before = eventually(lambda: Store(out).rows)
    doomed.kill()
    start(*worker)

    assert study.wait() == 0
    after = Store(out).rows
    assert after[: len(before)] == before
    assert sorted(row.seed for row in after) == list(range(2000, 2006))


def test_a_study_outlives_a_failed_job(tmp_path):
    datasets = {"alone": {"kind": "single", "samples": 10}}
    policies = {"plain": {"data": "alone"}, "blind": {"driver": "random"}}
    evaluations = {"short": {"seconds": 1, "robots": 1, "runs": 2}}
    file = write_experiment(tmp_path, datasets=datasets, policies=policies, evaluations=evaluations)
    store, wanted = Store(tmp_path / "out"), planned(file).runs
    blind = wanted[-1]
    unforeseen = replace(blind, name="odd", scenario=replace(blind.scenario, seconds="long"))
    foreign = replace(blind, name="foreign", code=blind.code._replace(run="another"))

    with store.writing(), LocalWorkers(1) as workers:
        (store.out / "datasets").write_text("in the way")
        failures = run_all([unforeseen, foreign, *wanted], store, workers)

    foreseen, refused, other = sorted(failures)
    assert foreseen.startswith("dataset of alone failed")
    assert "the worker's code is not the study's" in refused
    assert other.startswith("run of odd failed: TypeError: ")
    assert [job.name for job in store.left(wanted) if job.noun == "run"] == ["plain", "plain"]


def test_a_job_that_is_given_twice_is_done_once(tmp_path):
    datasets = {"alone": {"kind": "single", "samples": 10}}
    ((job, _),) = planned(write_experiment(tmp_path, datasets=datasets)).runs[0].training.data
    store = Store(tmp_path / "out")

    with store.writing():
        perform(job, store.out)
        made = job.folder(store.out).stat()
        perform(job, store.out)
        assert list((store.out / UNFINISHED).iterdir()) == []

    assert store.has(job)
    assert job.folder(store.out).stat().st_ino == made.st_ino
    shutil.rmtree(store.out)
    with pytest.raises(UserError, match="all machines share"):
        perform(job, store.out)


def test_a_scheduler_that_does_not_answer_is_named():
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(UserError, match="no Dask scheduler answers"), connect(address):
            pass
