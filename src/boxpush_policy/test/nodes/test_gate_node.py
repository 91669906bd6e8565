import time

import pytest
from boxpush_msgs.msg import Operator, PolicyStatus
from boxpush_msgs.srv import StartFor
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.parameter import Parameter
from std_msgs.msg import Bool

from boxpush_policy.nodes.gate_node import GateNode
from ros_harness import Robot, node_command, wait_for


def spin_gate(ros, **parameters):
    overrides = [Parameter(name, value=value) for name, value in parameters.items()]
    ros.spin(GateNode(namespace="/mouse", context=ros.context, parameter_overrides=overrides))


def test_it_activates_the_base_and_then_switches_its_motors_on(ros):
    robot = Robot(ros, stamped=False)
    spin_gate(ros, lifecycle_base="base", stamped=False, max_angular=1, use_sim_time=True)
    wait_for(lambda: robot.activations == 1 and robot.powered)
    robot.operator = Operator(session=1, driving=True, angular=3.0)
    wait_for(lambda: robot.moving and robot.command == (0.0, 1.0))
    robot.operator = None
    wait_for(lambda: not robot.moving)  # Its timers run although no /clock does.
    robot.trigger_deactivate()
    time.sleep(1.5)
    assert robot.activations == 1


def test_it_overrules_other_publishers_where_no_power_can_be_cut(ros):
    robot = Robot(ros, power_switch=False)
    spin_gate(ros)
    assert "no motor_power" in robot.ask("gate/emergency_stop").message
    rogue, forwards = robot.create_publisher(robot.command_type, "cmd_vel", 1), robot.command_type()
    forwards.twist.linear.x = 0.2
    wait_for(lambda: rogue.get_subscription_count() == 2)
    rogue.publish(forwards)
    wait_for(lambda: len(robot.wheel_log) == 3)  # Off, on, and off again.


def test_an_emergency_stop_that_cannot_be_stored_still_stops_and_says_so(ros, tmp_path):
    robot = Robot(ros)
    spin_gate(ros)
    (tmp_path / "ros_home").mkdir(exist_ok=True)
    (tmp_path / "ros_home/boxpush").write_text("in the way")
    response = robot.ask("gate/emergency_stop")
    assert not response.success and "will not outlast a restart" in response.message
    wait_for(lambda: not robot.powered)


def test_diagnostics_name_a_base_of_the_wrong_type(ros):
    robot, heard = Robot(ros, stamped=False), {}
    robot.create_subscription(
        DiagnosticArray, "/diagnostics", lambda m: heard.update({s.name: s for s in m.status}), 10
    )
    ros.start(node_command("gate_node", "/mouse"))
    wait_for(lambda: heard and "stamped:=false" in heard["mouse: base"].message)
    assert heard["mouse: base"].level == DiagnosticStatus.ERROR
    assert {"mouse: gate", "mouse: policy", "mouse: power", "mouse: temperature"} < set(heard)


def send_forwards(robot, topic, kind=TwistStamped):
    publisher, forwards = robot.create_publisher(kind, topic, 1), kind()
    getattr(forwards, "twist", forwards).linear.x = 0.5
    return robot.create_timer(0.05, lambda: publisher.publish(forwards))


def test_a_start_with_no_lease_ends_by_itself(ros):
    robot = Robot(ros)
    spin_gate(ros, unattended_s=1)
    send_forwards(robot, "policy/cmd_vel")
    assert not robot.ask("gate/start_for", StartFor, seconds=float("inf")).success
    assert robot.ask("gate/start_for", StartFor, seconds=600.0).message == "started for 600 s"
    robot.wait_until_moving()
    assert robot.ask("gate/start").message == "started for 1 s"
    robot.wait_for_state("time is up")
    wait_for(lambda: not robot.moving)


def test_it_refuses_to_start_a_policy_that_cannot_drive(ros):
    robot = Robot(ros)
    spin_gate(ros)
    statuses = robot.create_publisher(PolicyStatus, "policy/status", 1)
    robot.create_timer(0.05, lambda: statuses.publish(PolicyStatus(reason="it is blind")))
    wait_for(lambda: robot.ask("gate/start_leased").message == "not ready: it is blind")


def test_both_stops_come_as_a_topic_too(ros):
    robot = Robot(ros)
    spin_gate(ros, autostart=True)
    halts = robot.create_publisher(Bool, "gate/halt", 1)
    wait_for(lambda: robot.states and robot.states[-1].started)
    wait_for(lambda: halts.publish(Bool(data=False)) or not robot.states[-1].started)
    assert not robot.states[-1].emergency_stopped
    halts.publish(Bool(data=True))
    wait_for(lambda: robot.states[-1].emergency_stopped and not robot.powered)


@pytest.mark.parametrize("kind", [Twist, TwistStamped])
def test_a_stock_teleop_drives_through_it_in_either_type(ros, kind):
    robot = Robot(ros)
    ros.start(node_command("gate_node", "/mouse"))
    teleop = send_forwards(robot, "teleop/cmd_vel", kind)
    wait_for(lambda: robot.command == (0.25, 0.0))
    teleop.cancel()
    wait_for(lambda: not robot.moving)


def test_a_stop_ends_a_stock_teleops_drive_and_says_how_to_go_on(ros):
    robot = Robot(ros)
    spin_gate(ros)
    send_forwards(robot, "teleop/cmd_vel", Twist)
    robot.wait_until_moving()
    assert robot.ask("gate/stop").message == "stopped"
    robot.wait_for_state("until it sends zero")
    wait_for(lambda: not robot.moving)


def test_its_log_names_a_second_publisher(ros, tmp_path):
    robot, log = Robot(ros), tmp_path / "log"
    robot.create_publisher(TwistStamped, "cmd_vel", 1)
    with log.open("w") as output:
        ros.start(node_command("gate_node", "/mouse"), stderr=output)
    wait_for(lambda: "base also publishes /mouse/cmd_vel" in log.read_text())
    assert "remap it to /mouse/teleop/cmd_vel" in log.read_text()
