"""`check`'s reading of the controls, from a node that answers as camera_ros does."""

import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from boxpush_policy.health.board import Level
from boxpush_policy.health.camera_controls import (
    METADATA_TOPIC,
    Readings,
    asked_controls,
    control_findings,
)
from boxpush_policy.health.readiness import Seen, judge
from boxpush_policy.nodes.probe import observe
from boxpush_policy.onboard.robot import load_robot
from boxpush_ros.node.timers import steady_timer
from ros_harness import wait_for

MOUSE = load_robot("pimouse")
ASKED = asked_controls(MOUSE.camera)
# The sensor's nearest steps, as libcamera prints them.
METADATA = {
    "ExposureTime": "9993",
    "AnalogueGain": "3.984436",
    "ColourGains": "[ 1.900000, 1.900000 ]",
    "ScalerCrop": "(0, 0)/4608x2592",
}


@pytest.mark.parametrize(
    ("readings", "level", "words"),
    [
        (Readings(ASKED, METADATA), Level.OK, "all 8"),
        (Readings(dict.fromkeys(ASKED), METADATA), Level.ERROR, "AwbEnable is not set"),
        (Readings(ASKED, {"AnalogueGain": "1.5"}), Level.ERROR, "Gain is 1.5 instead of 4.0"),
        (Readings(ASKED | {"AwbEnable": True}), Level.ERROR, "AwbEnable is True instead"),
        (Readings(), Level.ERROR, "does not answer"),
    ],
)
def test_what_the_sensor_did_counts_before_what_the_node_accepted(readings, level, words):
    (finding,) = control_findings(MOUSE.camera, readings)
    assert finding.level == level and words in finding.text


def test_other_cameras_are_not_asked():
    assert "controls" not in [finding.name for finding in judge(load_robot("none"), Seen(), None)]


def test_parameters_and_metadata_are_both_read(ros):
    camera = rclpy.create_node("camera", namespace="/mouse", context=ros.context)
    for name in ASKED.keys() - {"AfMode"}:
        camera.declare_parameter(name, ASKED[name])
    reports = camera.create_publisher(DiagnosticArray, METADATA_TOPIC, 1)
    pairs = [KeyValue(key=k, value=v) for k, v in (METADATA | {"ExposureTime": "33000"}).items()]
    report = DiagnosticArray(status=[DiagnosticStatus(values=pairs)])
    steady_timer(camera, 0.1, lambda: reports.publish(report))
    ros.spin(camera)

    def said():
        seen = observe("/mouse", MOUSE.camera_topic, MOUSE, wait_s=0)
        return next(text for name, _, text in judge(MOUSE, seen, None) if name == "controls")

    wrong = "AfMode is not set instead of 0; ExposureTime is 33000 instead of 10000:"
    wait_for(lambda: said().startswith(wrong))  # A busy machine may need a second look.
