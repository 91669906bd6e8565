"""Short runs filmed with every disturbance. benchmarks/scoring.py has many long ones."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from boxpush_eval.overhead.footage import from_video
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup


def film_apart(path, *arguments):
    """In a process of its own, since OSMesa and TensorFlow crash each other."""
    code = f"from overhead_video import film; film(Path({str(path)!r}), *{arguments!r})"
    support = Path(__file__).parents[4] / "tests/support"
    subprocess.run(
        [sys.executable, "-c", f"from pathlib import Path; {code}"], cwd=support, check=True
    )
    return json.loads(path.with_suffix(".json").read_text())


@pytest.mark.parametrize(("task", "robots", "seed", "seconds"), [("collection", 20, 7, 12)])
def test_the_score_is_the_simulators(tmp_path, task, robots, seed, seconds):
    truth = film_apart(tmp_path / "run.mp4", task, robots, seed, seconds)
    end = truth["steps"][-1]
    assert end["delivered"] > 0
    for corners in None, truth["corners"]:
        scorer = Scorer(Setup(task, corners))
        for time_s, rgb in from_video(tmp_path / "run.mp4").read():
            scorer.see(time_s, rgb)
        run = scorer.run("filmed")
        assert (run.delivered, run.robots, run.seconds) == (end["delivered"], robots, seconds)
        assert run.travel_m == pytest.approx(np.mean(end["travel_m"]), rel=0.05)


def test_boxes_against_the_blocks_are_placed_to_millimetres(tmp_path):
    truth = film_apart(tmp_path / "run.mp4", "colour", 6, 3, 12)
    for corners in None, truth["corners"]:
        scorer, misses_m = Scorer(Setup("colour", corners)), []
        frames = from_video(tmp_path / "run.mp4").read()
        for step, (time_s, rgb) in zip(truth["steps"], frames, strict=True):
            scorer.see(time_s, rgb)
            misses_m += [
                np.linalg.norm(step["boxes_m"] - box.centre_m, axis=1).min()
                for boxes in scorer.view.boxes
                for box in boxes.known
                if box.fit and box.delivered_s is not None
            ]
        assert len(misses_m) > 20
        assert np.percentile(misses_m, 75) < 0.003
