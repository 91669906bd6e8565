"""A kind of robot as a YAML file: its drivers, its devices and its limits."""

import re
from pathlib import Path
from typing import Any

import pydantic

from boxpush_core.command import Limits
from boxpush_core.files.settings import Settings, load_settings, shipped_or_file
from boxpush_policy.onboard.driver_parameters import typed

_SHIPPED = Path(__file__).parents[1] / "robots"

Value = bool | int | float | str


class DriverNode(Settings):
    package: str
    executable: str
    name: str | None = None
    arguments: tuple[str, ...] = ()
    remappings: dict[str, str] = pydantic.Field(default_factory=dict)
    parameter_files: tuple[str, ...] = ()  # Absolute, or PACKAGE/PATH within its share folder.
    parameters: dict[str, Value | list[Value]] = pydantic.Field(default_factory=dict)

    @property
    def is_libcamera(self) -> bool:
        return self.package == "camera_ros"

    @pydantic.field_validator("parameters")
    @classmethod
    def _as_the_driver_wants(cls, values: dict[str, Any], info: pydantic.ValidationInfo) -> Any:
        return typed(info.data.get("package", ""), values)


class Base(DriverNode):
    lifecycle: bool = False  # It must be configured and activated.
    power_switch: str | None = None  # A device that gets "0" if the driver dies.

    @pydantic.model_validator(mode="after")
    def _can_be_addressed(self) -> "Base":
        if self.lifecycle and not self.name:
            raise ValueError("a lifecycle driver needs a 'name'")
        return self


class Robot(Settings):
    stamped: bool = True
    camera_topic: str = "camera/image_raw"
    upside_down: bool | None = None  # The camera.
    max_linear: float = pydantic.Field(Limits().linear, gt=0)
    max_angular: float = pydantic.Field(Limits().angular, gt=0)
    devices: dict[str, str] = pydantic.Field(default_factory=dict)  # With the fix if it is absent.
    camera: DriverNode | None = None
    base: Base | None = None

    @property
    def full_range_yuv(self) -> bool:
        """Whether its camera may send libcamera's YUV. With no format set, the camera chooses."""
        if not (self.camera and self.camera.is_libcamera):
            return False
        return not re.search("RGB|BGR", str(self.camera.parameters.get("format")))


def robot_path(name: str) -> Path:
    return shipped_or_file(name, _SHIPPED, "robot")


def load_robot(name: str) -> Robot:
    return load_settings(Robot, robot_path(name))
