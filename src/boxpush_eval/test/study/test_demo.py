import json

import imageio_ffmpeg

from boxpush_eval.study.demo import planned_rounds
from boxpush_policy import Policy
from studies import planned


def test_a_small_demo_goes_from_nothing_to_a_fleet_over_ros(boxpush, tmp_path, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "osmesa")
    out = tmp_path / "my demo: #1"

    small = "--samples", 400, "--epochs", 2, "--seconds", 6
    result = boxpush("demo", *small, "--out", out, "--json")

    assert result.returncode == 0, result.stderr
    document = json.loads(result.stdout)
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

    steady = document["steady_runs"]
    assert [(run["robots"], run["steady"]) for run in steady] == [(10, True), (40, True)]
    assert {run["model_sha256"] for run in steady} == {fleet["model_sha256"]}
    assert json.loads((out / "steady-state/results.json").read_text())["runs"] == steady
    assert len(list(out.glob("bags/*/metadata.yaml"))) == 9
    assert "XNNPACK" not in result.stderr
    assert "samples;" not in result.stderr


def test_the_demo_is_the_scaling_experiments_policy():
    studied = planned("scaling", only=["traffic"]).runs[0].training

    assert planned_rounds(20_000, 0, None)[-1].id == studied.id


def test_another_seed_shares_no_demonstration():
    first, second = (planned_rounds(20_000, seed, None)[-1].needs for seed in (0, 1))

    assert {job.id for job in first}.isdisjoint(job.id for job in second)
