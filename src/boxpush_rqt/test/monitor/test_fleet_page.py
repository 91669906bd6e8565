import hashlib
import time
from functools import partial

from boxpush_msgs.msg import PolicyStatus, Score
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TwistStamped
from PyQt5.QtCore import Qt
from PyQt5.QtTest import QTest
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Float32

from boxpush_core.images import to_jpeg
from boxpush_eval.nodes.score_node import ScoreNode
from boxpush_policy.driving.gate import Cause
from boxpush_policy.nodes.gate_node import GateNode
from boxpush_ros.node.timers import steady_timer
from boxpush_rqt.monitor.fleet_rows import COLUMNS, Tone
from live_fleet import LiveFleet, frozen
from overhead_drawing import CORNER_WORDS, delivery
from ros_harness import Robot, wait_for
from tiny_model import tiny_model


def test_it_shows_each_robot(ros, person, model, tmp_path):
    person.wait(lambda: "No robot found" in person.fleet.summary.text())
    other = tiny_model(tmp_path / "other.tflite", forward=0.2)
    fleet = LiveFleet(ros, [model, other, model, None])
    hashes = [hashlib.sha256(path.read_bytes()).hexdigest()[:8] for path in (model, other, model)]
    person.sees("robot", fleet.names)
    person.sees("model", [*hashes, "-"])
    person.sees("health", ["ok"] * 4)
    person.wait(lambda: "4 stopped; 2 different models" in person.fleet.summary.text())
    tones = [person.fleet.table.cells[name][COLUMNS.index("model")].tone for name in fleet.names]
    assert tones == [Tone.PLAIN, Tone.NOTE, Tone.PLAIN, Tone.PLAIN]
    person.wait(lambda: person.column("camera")[0] in ("4.5 Hz", "5.0 Hz", "5.5 Hz"))
    person.wait(lambda: person.column("latency")[0].endswith(" ms"))
    person.wait(lambda: sorted(person.fleet.table.pictured_s) == fleet.names)


def test_it_shows_what_the_score_node_counts(ros, person):
    shown = person.fleet.score.text
    person.wait(lambda: "score_node is not running" in shown())
    corners = Parameter("corners", value=" ".join(CORNER_WORDS))
    ros.spin(ScoreNode(parameter_overrides=[corners], context=ros.context))
    person.wait(lambda: "Not counting now: no frames on /overhead/image_raw" in shown())

    lab = ros.spin(Node("lab", context=ros.context))
    camera = lab.create_publisher(CompressedImage, "overhead/image_raw/compressed", 1)
    scores = []
    lab.create_subscription(Score, "score", scores.append, 10)

    def is_scored(message, seconds):
        """Sends again if need be: on a busy machine the node drops frames as late."""
        camera.publish(message)
        return any(not it.problem and abs(it.seconds - seconds) < 0.01 for it in scores[-5:])

    for number, frame in enumerate(delivery()):
        message = CompressedImage(format="jpeg")
        message.data.frombytes(to_jpeg(frame).data)
        message.header.stamp = Time(nanoseconds=10**11 + number * 2 * 10**8).to_msg()
        wait_for(partial(is_scored, message, number / 5))
    person.wait(lambda: shown().startswith("1 of 2 boxes in 4 s, 15.0 a minute"))


def test_its_buttons_move_one_robot_or_all(ros, person, model):
    fleet, page = LiveFleet(ros, [model] * 3), person.fleet
    person.sees("state", ["stopped"] * 3)
    page.table.selectRow(1)
    person.click(page.for_chosen["start"])
    person.sees("state", ["stopped", "driving", "stopped"])
    person.wait(lambda: fleet.moving == [False, True, False])
    person.wait(lambda: person.column("command")[1].startswith("+0.12 m/s"))
    person.click(page.for_chosen["emergency_stop"])
    person.sees("state", ["stopped", "emergency stop", "stopped"])
    person.click(page.for_all["start"])
    person.wait(lambda: "release it first" in person.column("last order")[1])
    person.wait(lambda: fleet.moving == [True, False, True])
    person.click(page.for_all["release"])
    person.sees("state", ["driving", "stopped", "driving"])
    person.click(page.for_all["stop"])
    person.sees("last order", ["stopped"] * 3)
    person.wait(lambda: not any(fleet.moving))


def test_an_emergency_stop_waits_for_nothing_and_a_silent_robot_is_named(ros, person, model):
    fleet, page = LiveFleet(ros, [model] * 2), person.fleet
    person.sees("state", ["stopped"] * 2)
    person.click(page.for_all["emergency_stop"])  # Both ways are then known to be connected.
    person.wait(lambda: not page.orders.unconfirmed_stops())
    person.click(page.for_all["release"])
    person.sees("last order", ["released, and still stopped"] * 2)
    with frozen(fleet.gates[0]):
        person.click(page.for_all["start"])
        person.wait(lambda: fleet.moving[1])
        person.window.setCurrentWidget(person.window.policy)
        QTest.mousePress(person.window.emergency_stop, Qt.LeftButton)
        wait_for(lambda: not fleet.moving[1])  # With no tick, and the button still down.
        person.wait(lambda: page.alarm.text() == "Did not confirm the stop: /robot0")
        assert page.alarm.isVisible()
        page.table.selectRow(0)
        for order in ("release", "start", "stop", "emergency_stop"):
            person.click(page.for_chosen[order])
            assert str(page.orders.last["/robot0"]) == "emergency stop NOT CONFIRMED: still trying"
        person.sees("state", ["silent", "emergency stop"])
    person.sees("state", ["emergency stop"] * 2)
    person.wait(lambda: not page.alarm.isVisible())


def test_its_start_is_a_lease_that_it_renews_and_closing_stops_only_its_own(ros, person):
    gates = [ros.spin(GateNode(namespace=name, context=ros.context))._gate for name in "ab"]
    person.sees("state", ["stopped"] * 2)
    person.wait(lambda: all(map(person.fleet.orders.is_connected, ["/a", "/b"])))
    person.click(person.fleet.for_all["start"])
    person.sees("last order", ["started"] * 2)
    person.sees("state", ["waiting"] * 2)
    first_end_s = gates[0]._end_s
    person.wait(lambda: first_end_s < gates[0]._end_s <= time.monotonic() + 5)
    gates[1].start(time.monotonic(), 600)
    person.wait(lambda: person.fleet.orders.leases.held() == ["/a"])
    person.leave()
    wait_for(lambda: not gates[0].started)
    assert gates[0].decide(time.monotonic()).cause is Cause.STOPPED and gates[1].started


def test_a_stuck_robot_raises_an_alarm_that_no_chatty_node_drowns(ros, person):
    robot, gate = Robot(ros), ros.spin(GateNode(namespace="/mouse", context=ros.context))
    chatter = robot.create_publisher(DiagnosticArray, "/diagnostics", 1)
    commands = robot.create_publisher(TwistStamped, "policy/cmd_vel", 1)
    unmoved, seconds = robot.create_publisher(Float32, "policy/unmoved", 1), Float32(data=5.0)

    def push():
        commands.publish(TwistStamped())
        unmoved.publish(seconds)

    steady_timer(robot, 0.1, push)
    gate._gate.start(time.monotonic(), 600)
    person.sees("state", ["stuck?"])
    assert person.fleet.alarm.isVisible() and person.fleet.alarm.text() == "Stuck: /mouse"
    seconds.data = 60.0
    person.sees("state", ["stuck"])
    person.wait(lambda: person.column("health")[0].startswith("motion: stuck"))
    assert not chatter.get_subscription_count()


def test_a_blind_robot_is_shown_before_its_start_and_named_after_it(ros, person):
    robot, gate = Robot(ros), ros.spin(GateNode(namespace="/mouse", context=ros.context))
    statuses = robot.create_publisher(PolicyStatus, "policy/status", 1)
    steady_timer(robot, 0.1, lambda: statuses.publish(PolicyStatus(reason="it is blind")))
    person.sees("health", ["policy: it is blind"])
    assert not person.fleet.alarm.isVisible()
    gate._gate.start(time.monotonic(), 600)
    person.wait(lambda: person.fleet.alarm.text() == "Cannot drive: /mouse")


def test_stop_all_covers_a_robot_found_just_after_it(ros, person):
    person.click(person.fleet.for_all["emergency_stop"])
    LiveFleet(ros, [None])
    person.sees("state", ["emergency stop"])


def test_a_robot_that_has_gone_stays_until_it_is_forgotten(ros, person, rig):
    gate = rig.start("boxpush_policy", "gate_node")
    person.sees("state", ["stopped"])
    gate.terminate()
    person.sees("state", ["silent"])
    person.click(person.fleet.for_all["start"])
    person.sees("last order", ["start NOT CONFIRMED: not found on the network"])
    person.click(person.fleet.forget)
    person.sees("robot", [])


def test_pictures_are_sent_only_by_robots_on_the_screen(ros, person, model):
    fleet, window = LiveFleet(ros, [model, *[None] * 5]), person.window
    topics = ["/robot0/policy/_input", *(f"{n}/camera/image_raw/compressed" for n in fleet.names)]

    def sending():
        return [topic.split("/")[1] for topic in topics if fleet.simulator.count_subscribers(topic)]

    table = person.fleet.table
    table.setFixedHeight(110)
    person.wait(lambda: len(table.robots) == 6 and sending() == ["robot0", "robot1"])
    table.scrollToBottom()
    person.wait(lambda: sending()[-1:] == ["robot5"] and "robot1" not in sending())
    for hide, show in (
        (person.fleet.pictures.toggle,) * 2,
        (window.showMinimized, window.showNormal),
        (window.hide, window.show),
    ):
        hide()
        person.wait(lambda: not sending())
        show()
        person.wait(sending)
    window.setCurrentWidget(window.policy)
    person.wait(lambda: sending() == ["robot0"] and not table.pictured_s)
