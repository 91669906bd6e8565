"""Runs the simulator on ROS topics, and logs its robots and its score."""

from boxpush_ros.node.running import run_node
from boxpush_sim.bridge.simulator import SimulatorNode


class _LoggedSimulator(SimulatorNode):
    def __init__(self) -> None:
        super().__init__()
        self.get_logger().info(f"simulating robot0 to {self.namespaces[-1]}")

    def destroy_node(self) -> None:
        simulation = self.simulation
        self.get_logger().info(f"boxes delivered in {simulation.time_s} s: {simulation.delivered}")
        super().destroy_node()


def main() -> int:
    return run_node(_LoggedSimulator)
