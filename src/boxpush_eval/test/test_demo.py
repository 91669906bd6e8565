import contextlib
import os
import signal
import subprocess
import time

import imageio_ffmpeg
import pytest

from boxpush_policy import Policy


def test_a_small_demo_goes_from_nothing_to_a_fleet_over_ros(boxpush, tmp_path, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "osmesa")
    out = tmp_path / "my demo: #1"

    document = boxpush.json("demo", "--samples", 400, "--epochs", 2, "--seconds", 6, "--out", out)

    (model,) = out.rglob("policy.tflite")
    fleet, operator, random = document["runs"]
    assert (fleet["robots"], fleet["seconds"]) == (10, 6)
    assert fleet["model_sha256"] == Policy.load(model).sha256
    taught = Policy.load(model).info.provenance
    assert sum(bag["samples"] for bag in taught["bags"]) == 400
    assert taught["started_from"]["started_from"]["started_from"] is None
    assert fleet["travel_m"] > 0.01
    assert (operator["condition"], random["condition"]) == ("traffic", "random")
    assert 0.9 <= document["answered"] <= 1
    assert imageio_ffmpeg.count_frames_and_secs(document["video"])[0] == 31


@pytest.mark.parametrize("killed", [False, True])
def test_a_stopped_demo_leaves_no_worker(tmp_path, killed):
    command = ["boxpush", "demo", "--samples", "600000", "--out"]
    demo = subprocess.Popen([*command, tmp_path], stderr=subprocess.PIPE, start_new_session=True)
    workers = min(3, len(os.sched_getaffinity(0)))
    try:
        while demo.poll() is None and len(list(tmp_path.glob("bags/*"))) < workers:
            time.sleep(0.05)
        if killed:
            demo.kill()
        else:
            os.killpg(demo.pid, signal.SIGINT)
        _, errors = demo.communicate(timeout=60)  # The pipe closes once all its workers have ended.
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(demo.pid, signal.SIGKILL)

    assert demo.returncode == (-signal.SIGKILL if killed else 130)
    assert len(list(tmp_path.glob("bags/*"))) == workers
    assert killed or b"leaked" not in errors
