"""A stand-in for camera_ros's node, which treats its controls as version 0.7 does."""

from collections import deque

import numpy as np
from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage

from boxpush_core.images import to_jpeg
from boxpush_policy.onboard.robot import load_robot
from boxpush_ros.node.timers import steady_timer
from misbuilt import develop

_RANGES = {"ExposureTime": (26, 66_000), "AnalogueGain": (1.12, 16.0)}
_LATE_FRAMES = 4


class CameraTwin(Node):
    """`scene()` gives the picture under the shipped controls and a neutral light."""

    def __init__(self, ros, namespace, scene, light, rate_hz=30):
        super().__init__("camera", namespace=namespace, context=ros.context)
        self._scene, self._light = scene, light
        shipped = load_robot("pimouse").camera.parameters | {"ExposureTimeMode": 1}
        self._names = [name for name in shipped if name[0].isupper()]
        for name in self._names:
            self.declare_parameter(name, shipped[name])
        self.add_on_set_parameters_callback(self._validate)
        self._pipeline = deque(maxlen=_LATE_FRAMES)
        self._publisher = self.create_publisher(CompressedImage, "camera/image_raw/compressed", 1)
        steady_timer(self, 1 / rate_hz, self._send)
        ros.spin(self)

    @property
    def controls(self):
        return {name: np.array(self.get_parameter(name).value).tolist() for name in self._names}

    def _validate(self, parameters):
        for parameter in parameters:
            low, high = _RANGES.get(parameter.name, (None, None))
            if low and not low <= parameter.value <= high:
                return SetParametersResult(successful=False, reason="outside of range")
        return SetParametersResult(successful=True)

    def _send(self):
        self._pipeline.append(self.controls)
        if self._publisher.get_subscription_count():
            jpeg = to_jpeg(develop(self._scene(), self._light, self._pipeline[0]))
            self._publisher.publish(CompressedImage(format="jpg", data=jpeg.data))
