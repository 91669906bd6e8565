"""The node that one would write first: python -m rows.plain_node MODELS

It drops frames between steps at once, and needs no cv_bridge to look at the others.
"""

import contextlib
import itertools
import sys
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import Image

from rows import peers

FRAMES_PER_STEP = 6


def main() -> None:
    drive, numbers = peers.five_frames(Path(sys.argv[1])), itertools.count()
    rclpy.init()
    node = rclpy.create_node("plain")
    publisher = node.create_publisher(TwistStamped, "cmd_vel", 1)

    def on_image(image: Image) -> None:
        if next(numbers) % FRAMES_PER_STEP == 0:
            pixels = np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)
            command = TwistStamped()
            command.twist.linear.x, command.twist.angular.z = drive(pixels)
            command.header.stamp = node.get_clock().now().to_msg()
            publisher.publish(command)

    node.create_subscription(Image, "camera/image_raw", on_image, 1)
    with contextlib.suppress(KeyboardInterrupt, rclpy.executors.ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
