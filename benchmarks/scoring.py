"""Overhead scoring against the simulator's truth, and its speed.

    ./run exec python benchmarks/scoring.py accuracy --videos DIR [--tasks collection colour]
    ./run exec python benchmarks/scoring.py speed --videos DIR

MuJoCo renders each video once into DIR, which takes most of the time. The scorer was tuned on
seeds below 3000. Half the runs are located by markers, and half by inexact corners.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from boxpush_core.cli.tables import table
from boxpush_eval.overhead.footage import from_video
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup
from overhead_video import film

SECONDS, SPEED_SECONDS = 60, 30
FLEETS = {"collection": (5, 10, 20, 40) * 4, "colour": (3, 3, 6, 6) * 2}


def filmed(
    video: Path, task: str, robots: int, seed: int, seconds: int = SECONDS, fps: int = 5
) -> dict[str, Any]:
    truth = video.with_suffix(".json")
    if not truth.exists():
        film(video, task, robots, seed, seconds, fps)
    return dict(json.loads(truth.read_text()))


def scored(video: Path, truth: dict[str, Any], by_markers: bool) -> dict[str, Any]:
    scorer = Scorer(Setup(truth["task"], None if by_markers else truth["corners"]))
    for time_s, rgb in from_video(video).read():
        scorer.see(time_s, rgb)
    return scorer.run("filmed").as_document()


def accuracy(videos: Path, tasks: list[str], first_seed: int) -> None:
    groups: dict[str, list[list[float]]] = {}
    for task in tasks:
        for number, robots in enumerate(FLEETS[task]):
            seed = first_seed + number
            video = videos / f"{task}-{seed}.mp4"
            truth = filmed(video, task, robots, seed)
            run = scored(video, truth, by_markers=bool((seed + number // 4) % 2))
            # A run ends with its last box.
            end = next((s for s in truth["steps"] if s["delivered"] == run["boxes"]), None)
            end = end or truth["steps"][-1]
            times_s = [step["time_s"] + 0.01 for step in truth["steps"]]
            ours, true = (np.searchsorted(each["delivery_times_s"], times_s) for each in (run, end))
            misses = ours - true
            travel = run["travel_m"] / np.mean(end["travel_m"]) - 1
            # This leaves out any error in when the run ended.
            then = min(truth["steps"], key=lambda step: abs(step["time_s"] - run["seconds"]))
            same_span = run["travel_m"] / np.mean(then["travel_m"]) - 1
            row = [misses[-1], np.mean(misses == 0), travel, same_span, end["delivered"]]
            print(task, robots, seed, *(f"{value:.3g}" for value in row), file=sys.stderr)
            for name in (f"{task}, {robots} robots", "all"):
                groups.setdefault(name, []).append(row)
    header = ["", "runs", "mean count", "final exact", "worst", "frames exact", "worst travel"]
    rows = []
    for name in sorted(groups, key="all".__eq__):
        miss, exact, travel, same_span, count = np.array(groups[name]).T
        counts = [len(miss), f"{count.mean():.1f}", np.sum(miss == 0), f"{max(miss, key=abs):+.0f}"]
        worst = [f"{max(errors, key=abs):+.1%}" for errors in (travel, same_span)]
        rows.append([name, *counts, f"{exact.mean():.1%}", *worst])
    print(table([*header, "over the same time"], rows))


def speed(videos: Path, seed: int) -> None:
    """The whole command, from its start to its annotated video."""
    video = videos / f"speed-{seed}.mp4"
    filmed(video, "collection", 40, seed, SPEED_SECONDS, fps=30)
    wall_s, cpu_s = time.perf_counter(), sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as out:
        subprocess.check_output(["boxpush", "score", "--video", video, "--out", out])
    wall_s, cpu_s = time.perf_counter() - wall_s, sum(os.times()[2:4]) - cpu_s
    by_clock, by_cpu = SPEED_SECONDS / wall_s, SPEED_SECONDS / cpu_s
    print(f"{SPEED_SECONDS} s of 720p at 30 frames a second, 40 robots:")
    print(f"{by_clock:.1f}x real time by the clock, {by_cpu:.1f}x by CPU time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--videos", type=Path, required=True)
    parser.add_argument("--tasks", nargs="+", choices=FLEETS, default=list(FLEETS))
    parser.add_argument("--seed", type=int, default=3000)
    options = parser.parse_args()
    options.videos.mkdir(parents=True, exist_ok=True)
    if options.what == "speed":
        speed(options.videos, options.seed)
    else:
        accuracy(options.videos, options.tasks, options.seed)
