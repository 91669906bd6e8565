"""`cmd_vel` as Twist or TwistStamped, whichever the parameter `stamped` says."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data

from boxpush_core.command import STOP, Command
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.freshness import Freshness
from boxpush_ros.robot.qos import NEWEST
from boxpush_ros.robot.topics import COMMAND_TOPIC, TELEOP_TOPIC

_TYPES = {"geometry_msgs/msg/Twist": Twist, "geometry_msgs/msg/TwistStamped": TwistStamped}
_SEARCH_S = 0.25
_UNNAMED = "_NODE_NAME_UNKNOWN_"  # For a moment, while a node is being discovered.
# These listen to cmd_vel but turn no wheels. Nor do hidden nodes, such as `ros2 topic echo`.
_NOT_BASES = ("gate", "watchdog", "rosbag2_recorder")


def to_command(message: Any) -> Command:
    twist = getattr(message, "twist", message)
    return Command(twist.linear.x, twist.angular.z)


def base_problem(node: Any, stamped: bool) -> str:
    """Why no base hears the commands, or nothing. ROS itself is silent about a wrong type."""
    topic = node.resolve_topic_name(COMMAND_TOPIC)
    kinds = {
        listener.topic_type.rpartition("/")[2]
        for listener in node.get_subscriptions_info_by_topic(topic)
        if listener.node_name not in _NOT_BASES and not listener.node_name.startswith("_")
    }
    ours, other = ("TwistStamped", "Twist") if stamped else ("Twist", "TwistStamped")
    if ours in kinds:
        return ""
    if other in kinds:
        fix = f"launch with stamped:={str(not stamped).lower()}"
        return f"the base takes {other} on {topic}, but is sent {ours}: {fix}."
    return f"no base listens to {topic}: start its driver in this namespace."


def rival_problem(node: Any) -> str:
    """Names the nodes that send commands to the base past the gate, if any do."""
    topic = node.resolve_topic_name(COMMAND_TOPIC)
    senders = {sender.node_name for sender in node.get_publishers_info_by_topic(topic)}
    if rivals := ", ".join(sorted(senders - {"gate", "watchdog", _UNNAMED})):
        fix = f"end it, or remap it to {node.resolve_topic_name(TELEOP_TOPIC)}"
        return f"{rivals} also publishes {topic}, and would fight the gate: {fix}."
    return ""


class StockTeleop:
    """Hears a teleop node that is not ours, in whichever of the two types it sends."""

    def __init__(self, node: Any, on_command: Callable[[Command], None]) -> None:
        self._node, self._on_command = node, on_command
        self._topic = node.resolve_topic_name(TELEOP_TOPIC)
        self._subscribe(Twist)
        steady_timer(node, _SEARCH_S, self._search)

    def _subscribe(self, kind: Any) -> None:
        self._freshness = Freshness()
        self._subscription = self._node.create_subscription(kind, self._topic, self._heard, NEWEST)

    def _search(self) -> None:
        senders = self._node.get_publishers_info_by_topic(self._topic)
        kinds = [_TYPES[sender.topic_type] for sender in senders if sender.topic_type in _TYPES]
        if kinds and self._subscription.msg_type not in kinds:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(kinds[0])

    def _heard(self, message: Any, message_info: dict[str, Any]) -> None:
        command = to_command(message)
        if self._freshness.accepts(message_info) or command.is_stop:
            self._on_command(command)


class CommandPublisher:
    def __init__(self, node: Any, stamped: bool, **options: Any) -> None:
        self.stamped = stamped
        self.message_type = TwistStamped if self.stamped else Twist
        self._node = node
        # Only the newest command may ever be sent again.
        self._publisher = node.create_publisher(self.message_type, COMMAND_TOPIC, 1, **options)

    def send(self, command: Command, frame_id: str = "", stamp: Any = None) -> None:
        message = twist = self.message_type()
        if self.stamped:
            message.header.stamp = stamp or self._node.get_clock().now().to_msg()
            message.header.frame_id = frame_id
            twist = message.twist
        twist.linear.x, twist.angular.z = command
        self._publisher.publish(message)

    def stop(self) -> None:
        self.send(STOP)

    def wait_until_heard(self, timeout_s: float) -> None:
        self._publisher.wait_for_all_acked(Duration(seconds=timeout_s))

    def overhear(self, callback: Callable[[Command], None]) -> None:
        """Calls back with what anyone sends to the base, reliably or not."""

        def heard(message: Any) -> None:
            callback(to_command(message))

        self._node.create_subscription(
            self.message_type, COMMAND_TOPIC, heard, qos_profile_sensor_data
        )
