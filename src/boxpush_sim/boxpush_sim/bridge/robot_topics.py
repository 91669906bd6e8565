"""One simulated robot's topics: its camera, its base, and what RViz and Foxglove need."""

import functools
import math
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Quaternion, TransformStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from boxpush_core.command import STOP
from boxpush_core.images import to_jpeg
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation

WORLD_FRAME = "map"


class RobotTopics:
    """Like a Pi Mouse, it keeps to its last command. Nothing is drawn that nobody listens to."""

    def __init__(
        self,
        node: Any,
        simulation: Simulation,
        number: int,
        stamped: bool,
        heard: Callable[..., None],
    ) -> None:
        self.name = name = f"robot{number}"
        self.command, self.answered = STOP, False
        self._simulation, self._number = simulation, number
        self._pose_before = self._pose
        self._raw = node.create_publisher(Image, f"{name}/camera/image_raw", 1)
        self._jpeg = node.create_publisher(
            CompressedImage, f"{name}/camera/image_raw/compressed", 1
        )
        self._info = node.create_publisher(CameraInfo, f"{name}/camera/camera_info", 1)
        self._odometry = node.create_publisher(Odometry, f"{name}/odom", 1)
        kind = TwistStamped if stamped else Twist
        self.base = node.create_subscription(
            kind, f"{name}/cmd_vel", functools.partial(heard, self), 10
        )

    @property
    def watched(self) -> bool:
        return bool(self._raw.get_subscription_count() or self._jpeg.get_subscription_count())

    @property
    def _pose(self) -> list[float]:
        return [float(value) for value in self._simulation.robot_poses[self._number]]

    def publish(self, stamp: Any, width: int, height: int) -> None:
        """Call it after each step."""
        if self.watched:
            self._publish_frame(self._header(stamp, "camera"), width, height)
        if self._info.get_subscription_count():
            self._info.publish(self._camera_info(self._header(stamp, "camera"), width, height))
        if self._odometry.get_subscription_count():
            self._odometry.publish(self._true_odometry(stamp))
        self._pose_before = self._pose

    def transforms(self, stamp: Any) -> list[Any]:
        """Where its base is in the arena, and its camera on the base."""
        x, y, yaw = self._pose
        base = TransformStamped(header=Header(stamp=stamp, frame_id=WORLD_FRAME))
        base.child_frame_id = f"{self.name}/base_link"
        base.transform.translation.x, base.transform.translation.y = x, y
        base.transform.rotation = _rotation(0.0, yaw)
        camera = TransformStamped(header=self._header(stamp, "base_link"))
        camera.child_frame_id = f"{self.name}/camera"
        pinhole = self._simulation.pinhole(self._number)
        camera.transform.translation.z = pinhole.eye_m[2]
        # An optical frame: x to the picture's right, y down it, and z ahead.
        camera.transform.rotation = _rotation(-math.pi / 2 - pinhole.tilt, -math.pi / 2)
        return [base, camera]

    def _header(self, stamp: Any, frame: str) -> Any:
        return Header(stamp=stamp, frame_id=f"{self.name}/{frame}")

    def _publish_frame(self, header: Any, width: int, height: int) -> None:
        pixels = self._simulation.pixels(self._number, width, height)
        if self._raw.get_subscription_count():
            image = Image(
                header=header, width=width, height=height, encoding="rgb8", step=3 * width
            )
            image.data.frombytes(pixels.tobytes())
            self._raw.publish(image)
        if self._jpeg.get_subscription_count():
            jpeg = to_jpeg(pixels)
            compressed = CompressedImage(header=header, format=jpeg.format)
            compressed.data.frombytes(jpeg.data)
            self._jpeg.publish(compressed)

    def _camera_info(self, header: Any, width: int, height: int) -> Any:
        pinhole = self._simulation.pinhole(self._number)
        across = [width / 2 / pinhole.tan_x, 0.0, (width - 1) / 2]
        down = [0.0, height / 2 / pinhole.tan_y, (height - 1) / 2]
        return CameraInfo(
            header=header,
            width=width,
            height=height,
            distortion_model="plumb_bob",
            d=[0.0] * 5,
            k=[*across, *down, 0.0, 0.0, 1.0],
            r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            p=[*across, 0.0, *down, 0.0, 0.0, 0.0, 1.0, 0.0],
        )

    def _true_odometry(self, stamp: Any) -> Any:
        x, y, yaw = self._pose
        x_before, y_before, yaw_before = self._pose_before
        odometry = Odometry(header=Header(stamp=stamp, frame_id=WORLD_FRAME))
        odometry.child_frame_id = f"{self.name}/base_link"
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y, pose.orientation = x, y, _rotation(0.0, yaw)
        heading = (yaw + yaw_before) / 2
        forwards_m = (x - x_before) * math.cos(heading) + (y - y_before) * math.sin(heading)
        twist.linear.x = forwards_m / CONTROL_STEP_S
        twist.angular.z = (yaw - yaw_before) / CONTROL_STEP_S
        return odometry


def _rotation(roll: float, yaw: float) -> Any:
    cos, sin = math.cos(yaw / 2), math.sin(yaw / 2)
    along, around = math.sin(roll / 2), math.cos(roll / 2)
    return Quaternion(x=along * cos, y=along * sin, z=around * sin, w=around * cos)
