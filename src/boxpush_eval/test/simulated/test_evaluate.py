import contextlib
import json
import os
import signal
import subprocess
import time

import imageio_ffmpeg
import psutil
import pytest

from boxpush_core import cli
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_folder
from boxpush_eval.results.reading import load
from boxpush_eval.simulated.scenario import Scenario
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
    assert run["arena_sha256"] and run["code_sha256"]
    assert (tmp_path / "out/progress.png").stat().st_size > 0


def test_the_colour_task_has_its_own_model_fleets_and_time_limit(boxpush):
    runs = boxpush.json("evaluate", "--task", "colour", "--runs", 1, "--no-video")["runs"]

    assert [(run["task"], run["robots"]) for run in runs] == [("colour", 3), ("colour", 6)]
    assert all(run["delivered"] == 10 or run["seconds"] == 180 for run in runs)
    assert sum(run["delivered"] for run in runs) >= 12


def test_a_model_drives_in_a_test_lab_and_is_filmed(boxpush, tmp_path):
    arguments = "evaluate --lab practice-1 --robots 2 --runs 1 --seconds 2 --out out"
    (run,) = boxpush.json(*arguments.split())["runs"]

    assert run["condition"] == "model, practice-1"
    assert run["travel_m"] > 0.1
    assert (tmp_path / "out/model-practice-1-2.mp4").stat().st_size > 0


def test_a_lab_takes_no_other_conditions():
    with pytest.raises(UserError, match="not both"):
        Scenario(robots=1, seed=0, lab="practice-1", conditions="dim").simulation()


def test_runs_come_in_order_and_do_not_depend_on_the_workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = "evaluate --driver onboard random --robots 2 5 --runs 2 --seconds 8 --no-video"
    parsed = (cli.parse([*arguments.split(), "--workers", count]) for count in "12")
    one, two = (verb.run(options).document["runs"] for verb, options in parsed)

    assert one == two
    assert [(run["condition"], run["robots"], run["seed"]) for run in one] == [
        (driver, robots, seed)
        for driver in ("onboard", "random")
        for robots in (2, 5)
        for seed in (0, 1)
    ]


def test_a_cleared_arena_ends_the_run_at_its_last_box():
    run = Scenario(robots=10, seed=1, driver="privileged", seconds=400).run()

    assert run.delivered == 28
    assert run.seconds == run.delivery_times_s[-1] < run.limit_s == 400


def test_steady_state_outlasts_the_boxes():
    run = Scenario(robots=10, seed=1, driver="onboard", steady=True, seconds=70).run()

    assert run.delivered > 28
    assert run.seconds == 70


def test_a_model_that_stands_still_scores_nothing(tmp_path):
    model = tmp_path / "still.tflite"
    tiny_model(model, forward=0.0)

    run = Scenario(robots=1, seed=0, model=model, seconds=4).run()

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
def test_mistakes_are_refused_before_any_work(tmp_path, monkeypatch, capsys, arguments, cause):
    (tmp_path / "notes.txt").write_text("no model")
    tiny_model(tmp_path / "fast.tflite", rate_hz=10.0)
    monkeypatch.chdir(tmp_path)

    assert cli.main(["evaluate", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "runs").exists()


@pytest.fixture
def halfway(tmp_path):
    """An `evaluate` that has finished its first run, and films the second."""
    arguments = "--driver random --robots 1 40 --runs 1 --seconds 20 --workers 1 --out out"
    command = ["boxpush", "evaluate", *arguments.split()]
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "process_group": 0}
    with subprocess.Popen(command, **options) as process:
        while not list(tmp_path.glob("out/.*random-40.mp4")) and process.poll() is None:
            time.sleep(0.01)
        yield process
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_killed_worker_gets_one_line(halfway):
    children = psutil.Process(halfway.pid).children()
    (worker,) = (child for child in children if "--multiprocessing-fork" in child.cmdline())
    worker.kill()

    messages = halfway.communicate(timeout=60)[1]
    assert halfway.returncode == 2
    assert "a worker was killed" in messages.splitlines()[-1]


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGHUP), (os.kill, signal.SIGKILL)],
)
def test_a_stop_keeps_the_finished_runs_and_leaves_no_worker(halfway, tmp_path, send, number):
    send(halfway.pid, number)

    messages = halfway.communicate(timeout=60)[1]  # The pipe closes once all workers have ended.
    assert halfway.returncode == (-number if number == signal.SIGKILL else 130)
    assert "Traceback" not in messages
    assert [run.robots for run in load(tmp_path / "out/results.json")] == [1]
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"random-1.mp4", "results.json"}


def test_a_folder_that_another_run_has_claimed_is_refused_while_it_is_empty(tmp_path, capsys):
    with claimed_folder(tmp_path, "evaluate"):
        assert cli.main(["evaluate", "--driver", "random", "--out", str(tmp_path)]) == 2

    assert "another run is writing" in capsys.readouterr().err
