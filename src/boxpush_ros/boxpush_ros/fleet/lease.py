"""Keeps the robots that a program has started driving, for as long as it calls `renew`."""

import math
import os
import secrets
import socket
import time
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Empty

from boxpush_ros.fleet.client import Fleet
from boxpush_ros.names import under
from boxpush_ros.robot.qos import RENEWALS
from boxpush_ros.robot.topics import RENEW_TOPIC

LAPSES_WITHIN_S = 5.0  # The gate's promise, from the last renewal that it heard.


class Leases:
    def __init__(self, fleet: Fleet, node: Node) -> None:
        self.holder = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        self._fleet, self._node = fleet, node
        self._renewals: dict[str, Any] = {}
        # Until when we take a lease for ours before its gate has said so.
        self._trusted_until_s: dict[str, float] = {}
        self._renewed_s: dict[str, float] = {}

    def connect(self, robot: str) -> bool:
        """Whether its gate hears our renewals. The first call makes the connection."""
        if robot not in self._renewals:
            topic = under(robot, RENEW_TOPIC)
            self._renewals[robot] = self._node.create_publisher(Empty, topic, RENEWALS)
        return bool(self._renewals[robot].get_subscription_count())

    def claim(self, robot: str) -> None:
        """Call on asking for a lease."""
        self.connect(robot)
        self._renewed_s[robot] = time.monotonic()
        self._trusted_until_s[robot] = time.monotonic() + LAPSES_WITHIN_S

    def doubt(self, robot: str) -> None:
        """From now on only the gate's word counts."""
        if robot in self._trusted_until_s:
            self._trusted_until_s[robot] = -math.inf

    def let_go(self, robot: str) -> None:
        self._trusted_until_s.pop(robot, None)

    def held(self) -> list[str]:
        """All that may be driving for us: not known to be stopped, or started by somebody else."""
        now_s, claims = time.monotonic(), self._trusted_until_s.items()
        return [robot for robot, until_s in claims if now_s < until_s or self._is_ours(robot)]

    def has_lapsed(self, robot: str) -> bool:
        return time.monotonic() - self._renewed_s[robot] > LAPSES_WITHIN_S

    def renew(self) -> None:
        for robot in self.held():
            if self._is_ours(robot):
                self.doubt(robot)
            # A robot that we cannot hear is one that nobody watches.
            if self._fleet.state(robot):
                self._renewals[robot].publish(Empty())
                self._renewed_s[robot] = time.monotonic()

    def _is_ours(self, robot: str) -> bool:
        detail = self._fleet.detail(robot)
        return bool(detail and detail.holder == self.holder)
