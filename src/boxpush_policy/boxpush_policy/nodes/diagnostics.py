"""A robot's findings: on /diagnostics for ROS's tools, and on `health` for ours.

All publishers of /diagnostics share each listener's queue, so one chatty node can push out the
others' reports. `health` is in the robot's namespace, and only our nodes publish it.
"""

from collections.abc import Iterable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from boxpush_policy.health.board import Finding
from boxpush_ros.robot.topics import HEALTH_TOPIC


class Diagnostics:
    def __init__(self, node: Any) -> None:
        self._node = node
        topics = "/diagnostics", HEALTH_TOPIC
        self._publishers = [node.create_publisher(DiagnosticArray, topic, 10) for topic in topics]

    def publish(self, findings: Iterable[Finding], **values: str) -> None:
        robot = self._node.get_namespace()
        array = DiagnosticArray()
        array.header.stamp = self._node.get_clock().now().to_msg()
        array.status = [
            DiagnosticStatus(
                level=bytes([level]),
                name=f"{robot.strip('/') or 'robot'}: {name}",
                message=text,
                hardware_id=robot,
                values=[KeyValue(key=key, value=value) for key, value in values.items()],
            )
            for name, level, text in findings
        ]
        for publisher in self._publishers:
            publisher.publish(array)
