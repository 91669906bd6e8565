"""Stops a base whose last command was to move, once whatever sent it has fallen silent."""

from typing import Any

from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node

from boxpush_core.command import Command
from boxpush_policy.driving.timing import TIMEOUT_S
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.base_parameters import BaseParameters
from boxpush_ros.robot.commands import CommandPublisher


class WatchdogNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", start_parameter_services=False, **options)
        stamped = read_parameters(self, BaseParameters).stamped
        self._moving = False
        self._silence = steady_timer(self, TIMEOUT_S, self._on_silence)
        events = PublisherEventCallbacks(matched=self._on_listener)
        self.commands = CommandPublisher(self, stamped, event_callbacks=events)
        self.commands.overhear(self._on_command)

    def _on_listener(self, match: Any) -> None:
        # The base may hold a command from before our start, and hears us only once it is matched.
        if match.current_count_change > 0 and not self._moving:
            self.commands.stop()

    def _on_command(self, command: Command) -> None:
        self._moving = not command.is_stop
        self._silence.reset()

    def _on_silence(self) -> None:
        if self._moving:
            self.commands.stop()
            self.get_logger().warning("cmd_vel fell silent while the base was moving: sent zero")


def main() -> int:
    return run_node(WatchdogNode)
