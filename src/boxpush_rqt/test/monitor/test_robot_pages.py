import pytest
from boxpush_msgs.msg import Operator, RecordingStatus, Verdict
from PyQt5.QtCore import Qt
from PyQt5.QtTest import QTest
from sensor_msgs.msg import Joy

from boxpush_policy.frames import to_input
from boxpush_policy.nodes.policy_node import PolicyNode
from boxpush_policy.policy import Policy
from boxpush_ros.node.timers import steady_timer
from boxpush_rqt.widgets.frame_view import to_qimage
from boxpush_teleop.devices.intent import Press
from boxpush_teleop.nodes.teleop_node import TeleopNode
from joy_reports import DEAD_MAN, START, report
from live_fleet import LiveFleet, frozen
from ros_harness import Robot, image_message, pan


def test_policy_shows_a_stopped_robots_view_command_and_experts(ros, person, model):
    fleet, page = LiveFleet(ros, [model, model]), person.window.policy
    person.window.setCurrentWidget(page)
    page.choose("/robot1")
    person.wait(lambda: len(page.linear.samples) > 2 and page.experts.samples)
    person.wait(lambda: "96×72" in page.about.text() and "stopped" in page.about.text())
    assert page.linear.samples[-1][1] == [pytest.approx(0.125, abs=0.01)]
    assert sum(page.experts.samples[-1][1]) == pytest.approx(1, abs=0.02)
    assert not any(fleet.moving)
    fleet.policies[1].executor.create_task(fleet.policies[1].trigger_deactivate)
    person.wait(lambda: "not active" in page.view.notice)


def test_policy_shows_exactly_the_networks_input_also_without_a_gate(ros, person, model):
    inputs = []
    robot = Robot(ros, frame=image_message((200, 40, 90), 160, 120))
    robot.change_view = lambda frame: (pan(frame), inputs.append(to_qimage(to_input(frame))))
    ros.spin(PolicyNode(Policy.load(model), namespace="/mouse", context=ros.context))
    page = person.window.policy
    person.window.setCurrentWidget(page)
    person.wait(lambda: page.angular.samples and page.view.image in inputs)


@pytest.fixture
def desk(ros, person, model):
    """A robot whose policy is started, and teleop with a pad that holds `desk.pressed`."""
    desk = LiveFleet(ros, [model])
    desk.teleop = ros.spin(TeleopNode(namespace="/robot0", context=ros.context))
    desk.pressed, desk.sent, node = [], [], desk.simulator
    joy = node.create_publisher(Joy, "/robot0/joy", 1)
    statuses = node.create_publisher(RecordingStatus, "/robot0/recording_status", 1)
    node.create_subscription(Operator, "/robot0/operator", lambda m: desk.sent.append(m), 100)

    def send():
        statuses.publish(RecordingStatus(kinds=["single"], samples=[30], targets=[120]))
        if desk.pressed is not None:
            axes, buttons = report(*desk.pressed)
            joy.publish(Joy(axes=axes, buttons=buttons))

    steady_timer(node, 0.05, send)
    person.window.setCurrentWidget(person.window.recording)
    return desk


def test_the_buttons_and_the_pad_mark_the_same_episodes(desk, person):
    page = person.window.recording
    person.wait(lambda: page.watch.frames_shown and desk.sent)
    person.wait(lambda: page.watch.panel.bars["single"].text() == "30 of 120")
    desk.pressed = [DEAD_MAN, START]
    person.wait(lambda: page.watch.panel.episode.text().startswith("episode 1 (single"))
    desk.pressed = [DEAD_MAN]
    for press in (Press.ERASE, Press.SAVE, Press.KIND, Press.START, Press.DISCARD):
        person.click(page.buttons[press])
        assert desk.simulator.count_publishers("/robot0/operator") == 1
    person.wait(lambda: page.said.text() == "discarded episode 2")
    person.wait(lambda: len(desk.sent[-1].verdicts) == 3)
    verdicts = [(verdict.action, verdict.episode) for verdict in desk.sent[-1].verdicts]
    assert verdicts == [(Verdict.ERASE, 1), (Verdict.SAVE, 1), (Verdict.DISCARD, 2)]
    assert desk.sent[-1].kind == "static"
    assert all(message.driving for message in desk.sent if message.episode or message.verdicts)

    desk.pressed = None  # Unplugged: teleop falls silent, and no mark could reach the bag.
    person.wait(lambda: not any(button.isEnabled() for button in page.buttons.values()))


def test_a_press_that_is_not_answered_is_not_repeated(desk, person):
    page = person.window.recording
    person.wait(page.buttons[Press.KIND].isEnabled)
    with frozen(desk.teleop):
        person.click(page.buttons[Press.KIND])
        person.wait(lambda: "did not answer" in page.said.text())
    person.click(page.buttons[Press.START])
    person.wait(lambda: desk.sent[-1].episode)
    assert desk.sent[-1].kind in ("single", "static")


def test_another_camera_can_be_typed_and_a_bad_name_is_refused(desk, person):
    page = person.window.recording
    for typed, notice in (("no such", ""), (" front ", "No frames on /robot0/front")):
        page.camera.setText(typed)
        QTest.keyClick(page.camera, Qt.Key_Return)
        person.wait(lambda notice=notice: page.watch.view.notice == notice)
    assert "no such" in page.said.text()
    assert page.settings() == {"robot": "/robot0", "camera_topic": "front"}
