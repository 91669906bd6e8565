"""The nodes' parameters. The package's config/ holds each node's as a file to copy."""

from pydantic import Field

from boxpush_core.camera.mount import UpsideDown
from boxpush_core.command import Limits
from boxpush_policy.driving.timing import MAX_UNATTENDED_S, UNATTENDED_S
from boxpush_ros.robot.base_parameters import BaseParameters


class _RobotParameters(BaseParameters):
    upside_down: UpsideDown = Field(None, description="whether the camera is upside down")


class GateParameters(_RobotParameters):
    max_linear: float = Field(Limits().linear, gt=0, description="top speed, m/s")
    max_angular: float = Field(Limits().angular, gt=0, description="top turn rate, rad/s")
    unattended_s: float = Field(
        UNATTENDED_S, gt=0, le=MAX_UNATTENDED_S, description="how long gate/start lasts"
    )
    autostart: bool = Field(False, description="let the policy drive at once, for unattended_s")
    lifecycle_base: str = Field("", description="a base's node to configure and activate")
    full_range_yuv: bool = Field(False, description="tell the recorder that the camera's YUV is")


class PolicyParameters(_RobotParameters):
    robot: str = Field("none", description="the robot file that names the camera's driver")
    model: str = Field("", description="a policy.tflite; set it again to swap models")
    camera_topic: str = Field("camera/image_raw", description="the camera, raw or compressed")
    activate: bool = Field(True, description="configure and activate without being told")


class PoliciesParameters(PolicyParameters):
    namespaces: list[str] | None = Field(None, description="the robots, such as [robot0, robot1]")
