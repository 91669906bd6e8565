"""A real policy and gate over DDS, before a camera that fails in each way."""

import time

import numpy as np
import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.parameter import Parameter
from sensor_msgs.msg import CompressedImage

from boxpush_core.images import to_jpeg
from boxpush_policy import Policy
from boxpush_policy.nodes.gate_node import GateNode
from boxpush_policy.nodes.policy_node import PolicyNode
from ros_harness import Robot, assert_stops_in_time, image_message, pan, wait_for


def spin_onboard(ros, model, autostart=True, robot="none"):
    options = {"namespace": "/mouse", "context": ros.context}
    remap = ["--ros-args", "-r", "cmd_vel:=policy/cmd_vel", "-p", f"robot:={robot}"]
    ros.spin(PolicyNode(Policy.load(model), cli_args=remap, **options))
    start = [Parameter("autostart", value=autostart), Parameter("unattended_s", value=300)]
    ros.spin(GateNode(parameter_overrides=start, **options))


def noisy(pixels, random=np.random.default_rng(0)):  # noqa: B008
    return pixels + random.integers(0, 4, pixels.shape, np.uint8)


@pytest.mark.parametrize("stamped", [True, False], ids=["fresh stamps", "zero stamps"])
def test_it_stops_within_a_second_of_going_blind_and_resumes(ros, model, stamped):
    robot = Robot(ros)
    robot.restamp = stamped
    robot.frame = image_message()
    spin_onboard(ros, model)

    def mend():
        robot.frame, robot.change_view = image_message(), pan

    faults = {
        "black": lambda frame: np.frombuffer(frame.data, np.uint8).fill(2),
        "white": lambda frame: np.frombuffer(frame.data, np.uint8).fill(255),
        "repeats one picture": lambda frame: None,
    }
    for words in faults if stamped else ["repeats one picture"]:
        assert_stops_in_time(
            robot, lambda words=words: setattr(robot, "change_view", faults[words]), mend, 1.0
        )
        robot.wait_for_state(words)
        assert words in robot.ask("gate/start").message
        mend()
        robot.wait_until_moving()


def test_it_stops_for_jpegs_that_lack_half_their_data(ros, model):
    robot = Robot(ros, camera=(CompressedImage, "camera/image_raw/compressed", 1), camera_hz=1e-3)
    image, share = image_message(), [1.0]

    def send():
        pan(image)
        data = to_jpeg(noisy(np.reshape(image.data, (72, 96, 3))), 98).data
        kept = data[: int(share[0] * (len(data) - 2))] + data[-2:]
        robot.camera.publish(CompressedImage(format="jpeg", data=kept))

    robot.create_timer(0.1, send)
    spin_onboard(ros, model)
    assert_stops_in_time(robot, lambda: share.insert(0, 0.5), lambda: share.pop(0), 1.0)
    robot.wait_for_state("cut short")


def test_a_camera_of_another_shape_blocks_the_start(ros, model):
    robot = Robot(ros, frame=image_message(width=128))
    spin_onboard(ros, model)
    robot.wait_for_state("another shape")
    answer = robot.ask("gate/start_leased")
    assert not answer.success and "another shape" in answer.message
    assert len(robot.wheel_log) == 1


def test_wrong_controls_and_then_a_sensor_frozen_at_rest_block_the_start(ros, model, tmp_path):
    driver = "{package: camera_ros, executable: camera_node, parameters: {ExposureTime: 10000}}"
    (tmp_path / "robot.yaml").write_text(f"camera: {driver}")
    robot = Robot(ros)
    camera = rclpy.create_node("camera", namespace="/mouse", context=ros.context)
    camera.declare_parameter("ExposureTime", 33000)
    ros.spin(camera)
    spin_onboard(ros, model, autostart=False, robot=tmp_path / "robot.yaml")

    def is_refused_for(words):
        robot.wait_for_status(words)
        wait_for(lambda: words in robot.ask("gate/start").message, f"for '{words}'")
        robot.ask("gate/stop")

    is_refused_for("ExposureTime is 33000 instead of 10000")
    robot.change_view = lambda frame: None
    is_refused_for("no real sensor")
    camera.set_parameters([Parameter("ExposureTime", value=10000)])
    assert len(robot.wheel_log) == 1
    robot.change_view = pan
    wait_for(lambda: robot.ask("gate/start").success)
    robot.wait_until_moving()


def test_a_stuck_robot_raises_an_alarm_and_then_stands_until_started(ros, model, monkeypatch):
    monkeypatch.setattr("boxpush_policy.nodes.policy_node.STUCK_ALARM_S", 0.4)
    for module in ("pilot", "gate"):
        monkeypatch.setattr(f"boxpush_policy.driving.{module}.STUCK_STOP_S", 2.5)
    robot, levels = Robot(ros), set()
    view = np.array(image_message().data)
    robot.change_view = lambda frame: np.copyto(np.frombuffer(frame.data, np.uint8), noisy(view))

    def note(array):
        levels.update(status.level for status in array.status if status.name == "mouse: motion")

    robot.create_subscription(DiagnosticArray, "/diagnostics", note, 10)
    spin_onboard(ros, model)
    wait_for(lambda: {DiagnosticStatus.WARN, DiagnosticStatus.ERROR} <= levels)
    robot.wait_for_state("stuck")
    robot.change_view = pan  # As when a person picks it up.
    time.sleep(0.6)
    assert not robot.moving
    wait_for(lambda: robot.ask("gate/start").success)
    robot.wait_until_moving()
