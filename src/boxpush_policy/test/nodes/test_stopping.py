"""Real processes, real DDS, and a base that would drive on for ever."""

import os
import signal
import sys
import time

import pytest
from boxpush_msgs.msg import GateState, Operator
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from joy_reports import DEAD_MAN, report
from ros_harness import Onboard, Robot, assert_stops_in_time, image_message, node_command, wait_for


@pytest.fixture
def robot(ros):
    return Robot(ros)


@pytest.fixture
def onboard(ros, robot, model):
    started = Onboard(ros, model, autostart=True)
    wait_for(
        lambda: robot.count_publishers("cmd_vel") == robot.count_subscribers("cmd_vel") - 1 == 2
    )
    return started


def test_the_camera_falls_silent_or_repeats_a_frame(robot, onboard):
    def mend():
        robot.frame, robot.restamp = image_message((0, 255, 0)), True

    assert_stops_in_time(robot, lambda: setattr(robot, "frame", None), mend)
    robot.wait_for_state("no frames on /mouse/camera/image_raw")
    mend()
    robot.wait_until_moving()
    assert robot.command[0] == pytest.approx(0.125)  # A fresh history: the grey frames are gone.
    assert_stops_in_time(robot, lambda: setattr(robot, "restamp", False), mend)
    robot.wait_for_state("repeats one frame")


@pytest.mark.parametrize("name", ["policy", "gate"])
def test_a_node_is_frozen_or_killed(ros, robot, onboard, name):
    def send(number):
        return lambda: getattr(onboard, name).send_signal(number)

    def restart():
        setattr(onboard, name, ros.start(getattr(onboard, name).args))

    assert_stops_in_time(robot, send(signal.SIGSTOP), send(signal.SIGCONT))
    send(signal.SIGCONT)()
    assert_stops_in_time(robot, send(signal.SIGKILL), restart)


@pytest.mark.parametrize("name", ["policy", "gate"])
def test_a_thawed_node_ignores_what_waited_for_it(robot, onboard, name):
    frozen = getattr(onboard, name)
    robot.seconds_to_stop(lambda: frozen.send_signal(signal.SIGSTOP))
    robot.frame = None
    onboard.policy.send_signal(signal.SIGSTOP)  # Before it can follow its commands with a zero.
    time.sleep(0.6)
    changes = len(robot.wheel_log)
    frozen.send_signal(signal.SIGCONT)
    time.sleep(1.0)
    assert len(robot.wheel_log) == changes


def test_a_thawed_gate_refuses_the_start_that_waited_for_it(robot, onboard):
    start = robot.create_client(Trigger, "gate/start")
    wait_for(start.service_is_ready)
    robot.seconds_to_stop(lambda: robot.ask("gate/stop"))
    onboard.gate.send_signal(signal.SIGSTOP)
    os.waitpid(onboard.gate.pid, os.WUNTRACED)  # A signal takes a moment to reach every thread.
    answer = start.call_async(Trigger.Request())
    time.sleep(2.2)
    onboard.gate.send_signal(signal.SIGCONT)
    wait_for(answer.done)
    assert not answer.result().success
    time.sleep(0.6)
    assert not robot.moving
    wait_for(lambda: robot.ask("gate/start").success)


def test_the_policy_is_deactivated_or_the_gate_stopped(robot, onboard):
    def change(name):
        return lambda: robot.ask(
            "policy/change_state", ChangeState, transition=Transition(label=name)
        )

    assert_stops_in_time(robot, change("deactivate"), change("activate"))
    change("activate")()
    assert_stops_in_time(robot, lambda: robot.ask("gate/stop"), lambda: robot.ask("gate/start"))


def test_teleop_is_lost_in_a_take_over(robot, onboard):
    def take_over():
        robot.operator = Operator(session=7, driving=True, linear=-9.0)
        wait_for(lambda: robot.command == (-0.25, 0.0))

    robot.wait_until_moving()
    take_over()
    assert_stops_in_time(robot, lambda: setattr(robot, "operator", None), take_over)
    robot.wait_for_state("teleop went silent")
    assert robot.states[-1].driver == GateState.OPERATOR
    robot.operator = Operator(session=7, driving=False)
    wait_for(lambda: robot.command[0] > 0)


def test_the_pad_is_unplugged_in_a_take_over(ros, robot, onboard):
    ros.start(node_command("teleop_node", "/mouse", package="boxpush_teleop"))
    axes, buttons = report(DEAD_MAN, forwards=-1)
    joy = robot.create_publisher(Joy, "joy", 10)
    pad = robot.create_timer(0.05, lambda: joy.publish(Joy(axes=axes, buttons=buttons)))

    def plug_in():
        pad.reset()
        wait_for(lambda: robot.command[0] < 0)

    plug_in()
    assert_stops_in_time(robot, pad.cancel, plug_in)
    robot.wait_for_state("teleop went silent")
    assert not robot.moving


def test_the_emergency_stop_beats_a_publisher_that_ignores_it(ros, robot):
    gate = ros.start(node_command("gate_node", "/mouse"))
    rogue, forwards = robot.create_publisher(robot.command_type, "cmd_vel", 1), robot.command_type()
    forwards.twist.linear.x = 0.2
    robot.create_timer(0.02, lambda: rogue.publish(forwards))
    robot.ask("gate/stop")
    assert_stops_in_time(
        robot, lambda: robot.ask("gate/emergency_stop"), lambda: robot.ask("gate/release")
    )
    assert not robot.powered

    gate.terminate()
    gate.wait()
    robot.powered = True
    robot.states.clear()
    ros.start(node_command("gate_node", "/mouse", autostart=True))
    wait_for(lambda: not robot.powered and robot.states)
    assert robot.states[-1].emergency_stopped
    assert not robot.ask("gate/start").success
    assert robot.ask("gate/release").success
    wait_for(lambda: robot.powered and not robot.states[-1].emergency_stopped)
    assert not robot.states[-1].started


def test_the_watchdog_stops_a_base_that_was_moving_before_it_started(ros, robot):
    robot.command = (0.2, 0.0)
    ros.start(node_command("watchdog_node", "/mouse"))
    wait_for(lambda: robot.command == (0.0, 0.0))


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "parent"])
def test_a_policy_that_drives_alone_stops_the_base_as_it_ends(ros, robot, model, ending):
    command = node_command("policy_node", "/mouse", model=model)
    if ending == "parent":
        command = [
            sys.executable,
            "-c",
            "import subprocess as s, sys; s.run(sys.argv[1:])",
            *command,
        ]
    processes = [ros.start(command)]
    assert_stops_in_time(
        robot,
        lambda: os.kill(processes[-1].pid, getattr(signal, ending, signal.SIGKILL)),
        lambda: processes.append(ros.start(command)),
    )
