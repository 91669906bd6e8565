import time

from boxpush_msgs.msg import Operator
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.parameter import Parameter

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
