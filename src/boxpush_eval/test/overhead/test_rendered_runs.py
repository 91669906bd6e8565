"""Short runs filmed with every disturbance. benchmarks/scoring.py has many long ones."""

import numpy as np
import pytest

from boxpush_eval.overhead.footage import from_video
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup
from overhead_video import film


@pytest.mark.parametrize(("task", "robots", "seed", "seconds"), [("collection", 20, 7, 12)])
def test_the_score_is_the_simulators(tmp_path, task, robots, seed, seconds):
    truth = film(tmp_path / "run.mp4", task, robots, seed, seconds)
    end = truth["steps"][-1]
    assert end["delivered"] > 0
    for corners in None, truth["corners"]:
        scorer = Scorer(Setup(task, corners))
        for time_s, rgb in from_video(tmp_path / "run.mp4").read():
            scorer.see(time_s, rgb)
        run = scorer.run("filmed")
        assert (run.delivered, run.robots, run.seconds) == (end["delivered"], robots, seconds)
        assert run.travel_m == pytest.approx(np.mean(end["travel_m"]), rel=0.05)
