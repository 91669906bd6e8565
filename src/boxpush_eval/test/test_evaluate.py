import json
import os
import signal
import subprocess
import time

import imageio_ffmpeg
import psutil
import pytest

from boxpush_eval.evaluation import Job, run_job
from tiny_model import tiny_model


def test_the_shipped_model_clears_the_arena_and_is_filmed(boxpush, tmp_path):
    document = boxpush.json("evaluate", "--runs", 1, "--seed", 7, "--out", "out")

    (run,) = document["runs"]
    assert (run["robots"], run["seed"], run["robots_lost"]) == (10, 7, 0)
    assert run["delivered"] == len(run["delivery_times_s"]) >= 25
    assert run["boxes_per_minute"] == pytest.approx(60 * run["delivered"] / run["seconds"])
    assert 0 < run["travel_m"] <= 0.26 * run["seconds"]
    assert json.loads((tmp_path / "out/results.json").read_text())["runs"] == document["runs"]
    frames, _ = imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "out/model-10.mp4"))
    assert frames == round(5 * run["seconds"]) + 1
    assert (tmp_path / "out/progress.png").stat().st_size > 0


def test_the_colour_task_has_its_own_model_fleets_and_time_limit(boxpush):
    runs = boxpush.json("evaluate", "--task", "colour", "--runs", 1, "--no-video")["runs"]

    assert [(run["task"], run["robots"]) for run in runs] == [("colour", 3), ("colour", 6)]
    assert all(run["delivered"] == 10 or run["seconds"] == 180 for run in runs)
    assert sum(run["delivered"] for run in runs) >= 12


def test_runs_come_in_order_and_do_not_depend_on_the_workers(boxpush):
    arguments = "evaluate --driver onboard random --robots 2 5 --runs 2 --seconds 8 --no-video"
    one, two = (boxpush.json(*arguments.split(), "--workers", n)["runs"] for n in (1, 2))

    assert one == two
    assert [(run["condition"], run["robots"], run["seed"]) for run in one] == [
        (driver, robots, seed)
        for driver in ("onboard", "random")
        for robots in (2, 5)
        for seed in (0, 1)
    ]


def test_a_cleared_arena_ends_the_run_at_its_last_box():
    run = run_job(Job(robots=10, seed=1, driver="privileged", seconds=400))

    assert run.delivered == 28
    assert run.seconds == run.delivery_times_s[-1] < run.limit_s == 400


def test_steady_state_outlasts_the_boxes():
    run = run_job(Job(robots=10, seed=1, driver="onboard", steady=True, seconds=70))

    assert run.delivered > 28
    assert run.seconds == 70


def test_a_model_that_stands_still_scores_nothing(tmp_path):
    model = tmp_path / "still.tflite"
    tiny_model(model, forward=0.0)

    run = run_job(Job(robots=1, seed=0, model=model, seconds=4))

    assert (run.delivered, run.boxes_per_minute) == (0, 0)
    assert run.travel_m < 0.05


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--model missing.tflite", "missing.tflite"),
        ("--model notes.txt", "notes.txt"),
        ("--model fast.tflite", "10 Hz"),
        ("--robots 0", "'0' is not a whole number"),
        ("--seconds nan", "'nan' is not a number"),
        ("--task sorting", "no arena 'sorting'"),
        ("--conditions dark", "no conditions 'dark'"),
        ("--out .", "not empty"),
    ],
)
def test_mistakes_are_refused_before_any_work(boxpush, tmp_path, arguments, cause):
    (tmp_path / "notes.txt").write_text("no model")
    tiny_model(tmp_path / "fast.tflite", rate_hz=10.0)

    assert cause in boxpush.refusal("evaluate", *arguments.split())
    assert not (tmp_path / "runs").exists()


def test_a_killed_worker_gets_one_line(tmp_path):
    arguments = "evaluate --driver random --robots 1 --runs 1 --seconds 9000 --out out"
    process = subprocess.Popen(
        ["boxpush", *arguments.split()], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    while not list(tmp_path.glob("out/.*.mp4")) and process.poll() is None:
        time.sleep(0.05)
    children = psutil.Process(process.pid).children()
    (worker,) = (child for child in children if "--multiprocessing-fork" in child.cmdline())
    worker.kill()

    messages = process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert "a worker was killed" in messages.splitlines()[-1]


def test_ctrl_c_keeps_the_finished_runs_and_leaves_no_worker(tmp_path):
    arguments = "evaluate --driver random --robots 1 2 --runs 1 --seconds 60 --workers 1 --out out"
    process = subprocess.Popen(["boxpush", *arguments.split()], cwd=tmp_path, process_group=0)
    while not list(tmp_path.glob("out/.*random-2.mp4")) and process.poll() is None:
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)

    assert process.wait(30) == 130
    runs = json.loads((tmp_path / "out/results.json").read_text())["runs"]
    assert [run["robots"] for run in runs] == [1]
    _, alive = psutil.wait_procs(children, timeout=5)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
