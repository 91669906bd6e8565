import subprocess

import numpy as np
import pytest
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.parameter import Parameter
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from boxpush_core.arena import load_arena
from boxpush_core.command import STOP
from boxpush_policy.frames import to_input
from boxpush_policy.policy import Policy
from boxpush_sim.bridge.simulator import SimulatorNode
from boxpush_sim.drivers import PolicyDriver, fleet_commands
from boxpush_sim.simulation import Simulation
from ros_harness import Ros, node_command, wait_for
from staged import staged
from tiny_model import tiny_model


def simulator(ros, simulation, on_step=lambda _: None, **parameters):
    overrides = [Parameter(name, value=value) for name, value in parameters.items()]
    return SimulatorNode(simulation, on_step, parameter_overrides=overrides, context=ros.context)


def test_the_executable_offers_cameras_and_a_clock():
    heard = {Image: [], CompressedImage: [], Clock: []}
    topics = "/robot1/camera/image_raw", "/robot1/camera/image_raw/compressed", "/clock"
    with Ros() as ros:
        listener = Node("listener", context=ros.context)
        for (kind, messages), topic in zip(heard.items(), topics, strict=True):
            listener.create_subscription(kind, topic, lambda m, to=messages: to.append(m), 10)
        ros.spin(listener)
        process = ros.start(node_command("simulator_node", package="boxpush_sim", robots=2, seed=5))
        wait_for(lambda: all(len(messages) > 1 for messages in heard.values()))
        process.terminate()
        assert process.wait(30) == 0

    expected = Simulation(load_arena(), 2, 5).pixels(1).astype(int)
    assert np.array_equal(to_input(heard[Image][0]), expected)
    assert np.abs(to_input(heard[CompressedImage][0]) - expected).mean() < 4
    times_ns = [message.clock.sec * 10**9 + message.clock.nanosec for message in heard[Clock]]
    assert times_ns[1] > times_ns[0] > 0
    assert {time_ns % 200_000_000 for time_ns in times_ns} == {0}


@pytest.mark.parametrize("kind", [TwistStamped, Twist])
def test_one_command_keeps_its_own_robot_turning(kind):
    simulation = Simulation(load_arena(), 2, 0)
    start = simulation.robot_poses.copy()
    with Ros() as ros:
        node = simulator(ros, simulation, stamped=kind is TwistStamped)
        publisher = node.create_publisher(kind, "robot1/cmd_vel", 1)
        ros.spin(node)
        wait_for(publisher.get_subscription_count)
        message = kind()
        getattr(message, "twist", message).angular.z = 2.0
        publisher.publish(message)
        wait_for(lambda: simulation.robot_poses[1, 2] > start[1, 2] + 2)
    assert np.array_equal(simulation.robot_poses[0], start[0])


def test_policy_nodes_in_lockstep_drive_as_evaluation_does(tmp_path, monkeypatch):
    monkeypatch.setattr("boxpush_sim.bridge.simulator._LOCKSTEP_LIMIT_S", 3.0)
    model = tmp_path / "policy.tflite"
    tiny_model(model)
    poses = []
    with Ros() as ros:
        watch = lambda simulation: poses.append(simulation.robot_poses.copy())  # noqa: E731
        node = simulator(ros, Simulation(load_arena(), 2, 0), watch, lockstep=True, wait=True)
        assert node.unconnected == ["robot0", "robot1"]
        ros.spin(node)
        names = "[robot0,robot1]"
        ros.start(node_command("policies_node", model=model, namespaces=names, use_sim_time=True))
        wait_for(lambda: len(poses) >= 20)

    direct, driver = Simulation(load_arena(), 2, 0), PolicyDriver(Policy.load(model))
    direct.step([STOP] * 2)
    for _ in range(19):
        direct.step(fleet_commands(driver, direct))
    assert direct.travel_m.min() > 0.1
    # A loaded machine can lose the first frames, which sets a robot back by a step or two.
    assert poses[19][:, :2] == pytest.approx(direct.robot_poses[:, :2], abs=0.08)


@pytest.mark.parametrize(
    ("parameter", "words"),
    [({"robots": 0}, "from 1 to"), ({"task": "nowhere"}, "no arena"), ({"width": 0}, "width:")],
)
def test_a_bad_parameter_gets_one_line(parameter, words):
    command = node_command("simulator_node", package="boxpush_sim", **parameter)
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert words in line


def test_camera_info_odometry_and_transforms_put_a_box_where_the_picture_has_it():
    simulation, heard = staged([(1.0, 0.6, 2.0)], [(0.7, 0.9, 0)]), {}
    with Ros() as ros:
        node = simulator(ros, simulation)
        for kind, topic in ((CameraInfo, "camera/camera_info"), (Odometry, "odom")):
            node.create_subscription(
                kind, f"robot0/{topic}", lambda m: heard.update({type(m): m}), 1
            )
        ros.spin(node)
        wait_for(lambda: len(heard) == 2)
        base, camera = node._robots[0].transforms(heard[Odometry].header.stamp)
    assert heard[Odometry].pose.pose.orientation == base.transform.rotation
    assert heard[Odometry].pose.pose.position.x == pytest.approx(1.0)
    assert camera.child_frame_id == heard[CameraInfo].header.frame_id
    point = np.array([0.7, 0.9, 0.05])
    for link in (base.transform, camera.transform):
        turn = Rotation.from_quat([getattr(link.rotation, name) for name in "xyzw"])
        point = turn.inv().apply(point - [getattr(link.translation, name) for name in "xyz"])
    column, row, _ = np.reshape(heard[CameraInfo].k, (3, 3)) @ point / point[2]
    rows, columns = np.nonzero(
        (simulation.pixels(0) != staged([(1.0, 0.6, 2.0)]).pixels(0)).any(axis=2)
    )
    assert (column, row) == pytest.approx((columns.mean(), rows.mean()), abs=1.5)


def test_it_publishes_tf():
    messages, heard = pytest.importorskip("tf2_msgs.msg", reason="needs a ROS install"), []
    with Ros() as ros:
        node = simulator(ros, Simulation(load_arena(), 2, 0))
        node.create_subscription(messages.TFMessage, "/tf", lambda m: heard.append(m), 1)
        ros.spin(node)
        children = {link.child_frame_id for link in wait_for(lambda: heard)[0].transforms}
    assert children == {f"robot{n}/{part}" for n in (0, 1) for part in ("base_link", "camera")}
