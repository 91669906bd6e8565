"""One line of the robot file turns a camera's frames for recording, training and driving."""

import numpy as np
import pytest

from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from boxpush_policy.bringup import bringup
from boxpush_policy.policy import Policy
from tiny_model import tiny_model


def launched(tmp_path, robot_says, model_says):
    (tmp_path / "robot.yaml").write_text(
        "" if robot_says is None else f"upside_down: {str(robot_says).lower()}"
    )
    model = tiny_model(tmp_path / "policy.tflite", upside_down=model_says)
    return bringup({"robot": str(tmp_path / "robot.yaml"), "model": str(model)})


@pytest.mark.parametrize(
    ("robot", "model"), [(None, None), (None, False), (False, None), (False, True), (True, False)]
)
def test_a_model_runs_where_it_gets_frames_the_way_up_that_it_knows(tmp_path, robot, model):
    nodes = launched(tmp_path, robot, model)
    assert nodes.gate.get("upside_down") is nodes.policy.get("upside_down") is robot
    pixels = np.random.default_rng(0).integers(0, 256, (72, 96, 3), np.uint8)
    policy = Policy.load(tmp_path / "policy.tflite", robot)
    policy.step(RawImage.from_rgb(pixels))
    assert np.array_equal(policy.last_input, np.rot90(pixels, 2 * bool(robot)))


@pytest.mark.parametrize(
    ("robot", "model", "fix"), [(None, True, "in the robot file"), (True, None, "train again")]
)
def test_where_that_is_in_doubt_it_is_refused(tmp_path, robot, model, fix):
    with pytest.raises(UserError, match=fix):
        launched(tmp_path, robot, model)
