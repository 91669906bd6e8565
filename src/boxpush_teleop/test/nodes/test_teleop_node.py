import math
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from boxpush_msgs.msg import GateState, Operator
from sensor_msgs.msg import JoyFeedback
from std_srvs.srv import Trigger

from joy_reports import DEAD_MAN, START
from teleop_rig import executable


@pytest.fixture
def driving(rig):
    rig.sent = rig.listen(Operator, "operator")
    rig.teleop = rig.start("boxpush_teleop", "teleop_node", "-p", "scale_linear.x:=1")
    rig.hold(DEAD_MAN, forwards=1, until=lambda: rig.sent and rig.sent[-1].linear == 1.0)
    rig.sent.clear()
    return rig


def test_release_and_marks_reach_the_robot_and_the_pad_buzzes(driving):
    buzzes = driving.listen(JoyFeedback, "joy/set_feedback")
    driving.hold(until=lambda: driving.sent and not driving.sent[-1].driving)
    driving.hold(seconds=0.5)
    driving.hold(START, until=lambda: driving.sent[-1].episode == 1 and len(buzzes) >= 2)
    assert (driving.sent[-1].kind, driving.sent[-1].view) == ("single", "direct")
    assert [(b.type, b.id, b.intensity) for b in buzzes[:2]] == [(1, 0, 1.0), (1, 0, 0.0)]


def test_neither_unplugging_nor_a_restart_releases_the_robot(driving):
    driving.report()  # SDL lets go of everything as the pad goes
    driving.wait(seconds=1.5)
    assert math.isnan(driving.sent[-1].linear)
    driving.teleop.kill()
    driving.teleop.wait()
    driving.start("boxpush_teleop", "teleop_node")
    driving.wait(until=lambda: driving.node.count_publishers("operator") == 2)
    driving.wait(seconds=0.5)
    assert all(message.driving for message in driving.sent)
    driving.hold(until=lambda: not driving.sent[-1].driving)


def test_a_lost_pad_whose_state_is_repeated_stops_the_robot_and_keeps_it(driving):
    gate = driving.listen(GateState, "gate/state")
    buzzes = driving.listen(JoyFeedback, "joy/set_feedback")
    driving.start("boxpush_policy", "gate_node")
    driving.hold(DEAD_MAN, forwards=1, until=lambda: gate and gate[-1].linear > 0)
    driving.trembles, lost_s = False, time.monotonic()
    driving.hold(DEAD_MAN, forwards=1, seconds=2)
    buzzes.clear()
    driving.hold(DEAD_MAN, forwards=1, until=lambda: driving.sent[-1].verdicts)
    (erased,) = driving.sent[-1].verdicts
    assert erased.from_s == pytest.approx(lost_s, abs=0.5) and erased.to_s < lost_s + 5
    driving.hold(DEAD_MAN, forwards=1, until=lambda: gate[-1].linear == 0)
    assert buzzes and gate[-1].driver == GateState.OPERATOR
    driving.trembles = True
    driving.hold(DEAD_MAN, forwards=1, until=lambda: gate[-1].linear > 0)


def test_only_what_the_gate_lets_through_is_sent_and_the_pad_buzzes(driving, monkeypatch, tmp_path):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))  # holds the emergency stop
    buzzes = driving.listen(JoyFeedback, "joy/set_feedback")
    stop = driving.node.create_client(Trigger, "gate/emergency_stop")

    def drive(until):
        driving.hold(DEAD_MAN, forwards=1, until=until)

    driving.start("boxpush_policy", "gate_node")
    drive(lambda: len(buzzes) >= 2 and driving.sent[-1].linear == 0.25 and stop.service_is_ready())
    buzzes.clear()
    stop.call_async(Trigger.Request())
    drive(lambda: buzzes and math.isnan(driving.sent[-1].linear))
    assert driving.sent[-1].driving


def test_a_restarted_node_hears_those_who_missed_its_death(rig, tmp_path):
    """With the health check put off, no survivor ever learns that the old port is dead."""
    profile = Path(os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"]).read_text()
    never = "<healthy_check_timeout_ms>3600000</healthy_check_timeout_ms></transport_descriptor>"
    (tmp_path / "dds.xml").write_text(profile.replace("</transport_descriptor>", never))
    environment = os.environ | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(tmp_path / "dds.xml")}
    sent = rig.listen(Operator, "operator")
    for way in (1, -1, 1):
        teleop = rig.start("boxpush_teleop", "teleop_node", env=environment)
        rig.hold(DEAD_MAN, forwards=way, until=lambda way=way: sent and sent[-1].linear * way > 0)
        teleop.kill()
        teleop.wait()
    assert len({message.session for message in sent}) == 3


def test_quitting_in_a_take_over_stops_the_robot_and_keeps_it(driving):
    driving.teleop.send_signal(signal.SIGINT)
    driving.hold(DEAD_MAN, forwards=1, until=lambda: driving.teleop.poll() is not None)
    driving.wait(seconds=0.2)
    assert driving.teleop.returncode == 0
    assert driving.sent[-1].driving and math.isnan(driving.sent[-1].linear)


@pytest.mark.parametrize(
    ("node", "parameter", "words"),
    [
        ("teleop_node", "pad:=xbox", "one of one_stick, standard"),
        ("teleop_node", "kind:=statik", "did you mean 'static'"),
        ("keyboard_node", "view:=onboard", "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_line(node, parameter, words):
    command = [executable("boxpush_teleop", node), "--ros-args", "-p", parameter]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == 2
    assert words in result.stderr and "Traceback" not in result.stderr
