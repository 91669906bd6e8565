"""Turns a terminal's keys into `operator`. It works over SSH."""

import time

from rclpy.node import Node

from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_teleop.devices.intent import Intent
from boxpush_teleop.devices.keys import MARKS_HELP, TerminalKeys
from boxpush_teleop.devices.terminal import Terminal
from boxpush_teleop.nodes.operator_link import OperatorLink
from boxpush_teleop.nodes.parameters import DriveParameters
from boxpush_teleop.operating.station import Station

READ_PERIOD_S = 0.02
HELP = f"""\
q w e   Hold a key, or an arrow, to drive. Space stands still on purpose.
a   d   The robot then waits for you, until r gives it back to its policy.
z s c   {MARKS_HELP}   Ctrl-C quit"""


def _mode(intent: Intent | None) -> str:
    if intent is None or not intent.driving:
        return "idle"
    return "driving" if intent.command.is_finite else "holding"


class KeyboardNode(Node):
    def __init__(self) -> None:
        super().__init__("keyboard")
        parameters = read_parameters(self, DriveParameters)
        self._terminal = Terminal()
        self._keys = TerminalKeys(parameters.limits)
        self._station = Station(
            self._keys, parameters.limits, parameters.episodes(), self._terminal.say
        )
        self._link = OperatorLink(self, self._station)
        self._terminal.say(f"Driving {self.get_namespace()}\n{HELP}")
        steady_timer(self, READ_PERIOD_S, self._tick)

    def destroy_node(self) -> None:
        self._link.close()
        self._terminal.close()
        super().destroy_node()

    def _tick(self) -> None:
        now_s = time.monotonic()
        for press in self._keys.typed(self._terminal.read(), now_s):
            self._station.press(press, now_s)
        self._link.send_news()
        mode = _mode(self._station.intent(now_s))
        self._terminal.show_status(f"{mode} | {self._station.summary(now_s)}")


def main() -> int:
    return run_node(KeyboardNode)
