"""A subscription that fits itself to the camera: raw or compressed, reliable or best-effort."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.images import BadFrame
from boxpush_ros.robot import wire
from boxpush_ros.robot.freshness import Freshness

TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}


def usual_type(topic: str) -> Any:
    """By image_transport's naming."""
    return CompressedImage if topic.endswith("/compressed") else Image


class _Source(NamedTuple):
    topic: str
    message_type: Any
    # Best-effort would hear every camera, but loses large frames even within one machine.
    reliable: bool


class Camera:
    def __init__(
        self,
        node: Any,
        topic: str,
        on_frame: Callable[[wire.Frame], None],
        on_problem: Callable[[str], None],
    ) -> None:
        """`on_problem` hears of each frame that is late or unreadable, in `on_frame` too."""
        self._node, self._on_frame, self._on_problem = node, on_frame, on_problem
        self._simulated: bool = node.get_parameter("use_sim_time").value
        self._wanted: str = node.resolve_topic_name(topic)
        self._subscribe(self._find() or _Source(self._wanted, usual_type(self._wanted), True))

    @property
    def topic(self) -> str:
        return self._source.topic

    def search(self) -> None:
        """Call it while no frames come: a camera may have appeared that needs other settings."""
        source = self._find()
        if source and source != self._source:
            self.close()
            self._subscribe(source)

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)

    def _find(self) -> _Source | None:
        # Raw first: listening to both would have the driver compress every frame for nothing.
        for topic in (self._wanted, f"{self._wanted}/compressed"):
            publishers = self._node.get_publishers_info_by_topic(topic)
            if cameras := [found for found in publishers if found.topic_type in TYPES]:
                policies = {camera.qos_profile.reliability for camera in cameras}
                reliable = policies == {ReliabilityPolicy.RELIABLE}
                return _Source(topic, TYPES[cameras[0].topic_type], reliable)
        return None

    def _subscribe(self, source: _Source) -> None:
        if source.message_type is CompressedImage:
            importlib.import_module("cv2")  # Now, or the first frame would be stale when decoded.
        self._source, self._freshness = source, Freshness()
        policy = ReliabilityPolicy.RELIABLE if source.reliable else ReliabilityPolicy.BEST_EFFORT
        self._subscription = self._node.create_subscription(
            source.message_type,
            source.topic,
            self._heard,
            QoSProfile(depth=1, reliability=policy),
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
            raw=True,
        )

    def _heard(self, message: bytes, message_info: dict[str, Any]) -> None:
        # A simulated world waits for us, so its frames do not age.
        if not self._simulated and not self._freshness.accepts(message_info):
            self._on_problem("frames arrive late: run the camera on the robot, or lower its size.")
            return
        try:
            self._on_frame(wire.read_frame(message, self._source.message_type is CompressedImage))
        except BadFrame as error:
            self._on_problem(str(error))
