"""The simulator's node with a real gate and a real policy node for each robot, on threads."""

import contextlib
import threading

import pytest
import rclpy
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from boxpush_core.arena import load_arena
from boxpush_policy.nodes.gate_node import GateNode
from boxpush_policy.nodes.policy_node import PolicyNode
from boxpush_sim.bridge.simulator import SimulatorNode
from boxpush_sim.simulation import Simulation
from ros_harness import Ros


class LiveFleet:
    def __init__(self, ros, models, on_step=lambda commands: None):
        """A robot for each of `models`; one whose model is None has no policy node."""
        self.simulation = Simulation(load_arena(), len(models), 0)
        self.simulator = SimulatorNode(
            self.simulation, lambda _: on_step(self.commands), context=ros.context
        )
        ros.spin(self.simulator)
        self.names = [f"/{name}" for name in self.simulator.namespaces]
        self.gates, self.policies = [], []
        for name, model in zip(self.names, models, strict=True):
            options = {"namespace": name, "context": ros.context}
            self.gates.append(ros.spin(GateNode(**options)))
            if model:
                options["parameter_overrides"] = [Parameter("model", value=str(model))]
                options["cli_args"] = ["--ros-args", "-r", "cmd_vel:=policy/cmd_vel"]
                self.policies.append(ros.spin(PolicyNode(**options)))

    @property
    def commands(self):
        """What each robot's base was last told."""
        return [robot.command for robot in self.simulator._robots]

    @property
    def moving(self):
        return [not command.is_stop for command in self.commands]


@contextlib.contextmanager
def frozen(node):
    """Holds up a spinning node. What is sent to it meanwhile waits, as in a Wi-Fi stall."""
    caught, thawed = threading.Event(), threading.Event()
    node.executor.create_task(lambda: (caught.set(), thawed.wait()))
    caught.wait()
    try:
        yield
    finally:
        thawed.set()


@pytest.fixture
def ros(tmp_path, monkeypatch):
    """Also starts ROS's default context, in which the code under test works."""
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros_home"))  # Holds the emergency stop.
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    with Ros() as running:
        yield running
    rclpy.shutdown()
