"""A node for a program with a loop of its own, which takes messages when it suits it."""

import itertools
import os

import rclpy
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.parameter import Parameter

_MOST_ROUNDS = 100  # so that a flood of messages cannot keep the caller
_numbers = itertools.count(1)


class Link:
    """A round costs time for every topic of the node, so busy topics are best given their own."""

    def __init__(self, purpose: str) -> None:
        # Or a discovery server would tell us only of the topics that we already use.
        os.environ.setdefault("ROS_SUPER_CLIENT", "TRUE")
        # Hidden, or a gate would take us for a base when we listen to cmd_vel.
        self.node = rclpy.create_node(
            f"_{purpose}_{os.getpid()}_{next(_numbers)}",
            start_parameter_services=False,
            enable_rosout=False,
            use_global_arguments=False,
            # Its types take long to import, and a stop would wait for them.
            parameter_overrides=[Parameter("start_type_description_service", value=False)],
        )
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)

    def drain(self) -> None:
        """Runs the callbacks of all that has arrived, without waiting for more."""
        for _ in range(_MOST_ROUNDS):
            if not self._round():
                return

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()

    def _round(self) -> int:
        """One message of each topic. `spin_once` would not say whether there was any."""
        handled = 0
        try:
            while True:
                handler, _, _ = self._executor.wait_for_ready_callbacks(timeout_sec=0)
                handler()
                handler.result()  # raises what the callback raised
                handled += 1
        except TimeoutException:
            return handled
