import hashlib
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.images import to_jpeg
from boxpush_policy.nodes.policy_node import PolicyNode
from ros_harness import Robot, image_message, node_command, wait_for
from tiny_model import tiny_model

BEST_EFFORT = (Image, "camera/image_raw", qos_profile_sensor_data)


def spin_policy(ros, **parameters):
    overrides = [Parameter(name, value=value) for name, value in parameters.items()]
    return ros.spin(
        PolicyNode(namespace="/mouse", context=ros.context, parameter_overrides=overrides)
    )


def test_it_finds_a_best_effort_jpeg_camera_and_stays_small(ros, model):
    policy = ros.start(node_command("policy_node", "/mouse", model=model, stamped=False))
    camera = (CompressedImage, "camera/image_raw/compressed", qos_profile_sensor_data)
    jpeg = to_jpeg(np.reshape(image_message((200, 0, 0), 640, 480).data, (480, 640, 3)))
    frame = CompressedImage(format="jpg", data=bytes(jpeg.data))
    robot = Robot(ros, stamped=False, camera=camera, frame=frame)
    first = wait_for(lambda: robot.commands)[0]
    assert (first.linear.x, first.angular.z) == pytest.approx((0.125, 1.5 * 200 / 255), abs=0.03)
    assert psutil.Process(policy.pid).memory_info().rss < 150e6
    assert "/tensorflow/" not in Path(f"/proc/{policy.pid}/maps").read_text()


def test_it_answers_at_the_models_rate_and_says_how(ros, model):
    robot = Robot(ros, camera_hz=30, frame=image_message((0, 0, 255), 640, 480))
    spin_policy(ros, model=str(model))
    robot.wait_until_moving()
    began_s, before = time.monotonic(), len(robot.commands)
    wait_for(lambda: len(robot.commands) >= before + 8)
    assert time.monotonic() - began_s > 1.0  # At the camera's rate it would be 0.27 s.
    status = wait_for(lambda: [status for status in robot.statuses if status.driving])[-1]
    assert status.model_sha256 == hashlib.sha256(model.read_bytes()).hexdigest()
    assert status.latency_s > 0
    assert list(status.expert_weights) == pytest.approx([0.243, 0.243, 0.514], abs=0.001)
    assert robot.commands[0].header.frame_id == POLICY_FRAME_ID


def test_alone_it_stops_for_a_bad_camera_and_resumes_afresh(ros, model):
    robot = Robot(ros)
    spin_policy(ros, model=str(model))
    robot.wait_until_moving()
    robot.frame = Image(height=2, width=2, encoding="32FC1", step=8, data=bytes(16))
    robot.wait_for_status("32FC1")
    wait_for(lambda: not robot.moving)
    robot.frame = image_message((0, 255, 0))
    robot.wait_until_moving()
    assert robot.command[0] == pytest.approx(0.125)  # With grey in its history it would be more.


def test_a_good_model_is_swapped_in_and_a_bad_one_refused(ros, model, tmp_path):
    robot = Robot(ros)
    spin_policy(ros, model=str(model))

    def set_model(path):
        parameters = [Parameter("model", value=str(path)).to_parameter_msg()]
        return robot.ask("policy/set_parameters", SetParameters, parameters=parameters).results[0]

    backwards = tiny_model(tmp_path / "backwards.tflite", forward=-1.0)
    assert set_model(backwards).successful
    wait_for(lambda: robot.command[0] == -0.25)
    backwards.write_bytes(backwards.read_bytes()[:500])
    result = set_model(backwards)
    assert not result.successful and "cut short" in result.reason
    before = len(robot.commands)
    wait_for(lambda: any(sent.twist.linear.x == -0.25 for sent in robot.commands[before:]))


def test_a_lifecycle_manager_can_run_it(ros, model):
    robot = Robot(ros)
    spin_policy(ros, model=str(model), activate=False)

    def change(name):
        transition = Transition(label=name)
        assert robot.ask("policy/change_state", ChangeState, transition=transition).success

    for last in ("cleanup", "shutdown"):
        change("configure")
        robot.wait_for_status("not active")
        wait_for(lambda: not robot.moving)
        change("activate")
        robot.wait_until_moving()
        if last == "cleanup":
            change("deactivate")
        change(last)
    wait_for(lambda: not robot.moving)


def test_one_process_drives_several_robots_on_simulated_time(ros, model):
    colours = {"/a": (255, 0, 0), "/b": (0, 0, 255)}
    robots = [Robot(ros, name, frame=image_message(rgb)) for name, rgb in colours.items()]
    command = node_command("policies_node", model=model, namespaces="[a,b]", use_sim_time=True)
    policies = ros.start(command)
    wait_for(lambda: [round(robot.command[1], 1) for robot in robots] == [1.5, -1.5])
    assert robots[0].commands[0].header.stamp.sec > 0  # The frame's, as no /clock runs.
    robots[0].frame = None
    wait_for(lambda: not robots[0].moving and robots[1].moving)
    policies.terminate()
    assert policies.wait(30) == 0
    wait_for(lambda: not robots[1].moving)


@pytest.mark.parametrize(
    ("executable", "parameters", "words"),
    [
        ("policy_node", {"model": __file__}, "not a TFLite model"),
        ("policy_node", {}, "no model given"),
        ("policy_node", {"camera_topic": "a-b"}, "no ROS topic"),
        ("policies_node", {}, "'namespaces'"),
        ("gate_node", {"max_linear": "fast"}, "max_linear: Input should be a valid number"),
        ("gate_node", {"max_linear": 0}, "greater than 0"),
    ],
)
def test_a_mistake_gets_one_line(executable, parameters, words):
    result = subprocess.run(node_command(executable, **parameters), capture_output=True, text=True)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert words in line


def test_a_burst_of_frames_waits_for_a_process_that_is_held_up(ros, model):
    """As from a simulated fleet. With Fast DDS's usual shared memory the first are overwritten."""
    names = ["a", "b", "c", "d"]
    robots = [Robot(ros, name, camera_hz=1e-3, camera=BEST_EFFORT) for name in names]
    command = node_command("policies_node", model=model, namespaces=names, use_sim_time=True)
    policies = ros.start(command)
    wait_for(lambda: all(robot.camera.get_subscription_count() for robot in robots))
    for robot in robots:
        robot.statuses.clear()
        robot.wait_for_status("no frames")
    policies.send_signal(signal.SIGSTOP)
    for robot in robots:
        robot.camera.publish(image_message(width=320, height=240))
    policies.send_signal(signal.SIGCONT)
    wait_for(lambda: all(robot.commands for robot in robots), "for every answer", 10)
