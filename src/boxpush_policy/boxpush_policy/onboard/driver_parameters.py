"""The types that the shipped robots' drivers want. ROS converts none, not even 6 to 6.0."""

from typing import Any

import pydantic

from boxpush_core.files.settings import Settings


def _each(kind: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), kind)


def _several(kind: type, count: int) -> Any:
    return pydantic.conlist(kind, min_length=count, max_length=count)


# Those of camera_ros 0.7. It drops every control if one has another type, and says nothing of
# a name that it does not know. libcamera's controls are the names with capitals.
_CAMERA_ROS = {
    **_each(str, "format role sensor_mode frame_id camera_info_url"),
    **_each(int, "width height orientation jpeg_quality"),
    **_each(bool, "use_node_time use_sim_time"),
    "camera": int | str,
    **_each(bool, "AeEnable AwbEnable DebugMetadataEnable StatsOutputEnable"),
    **_each(int, "AeConstraintMode AeExposureMode AeFlickerMode AeFlickerPeriod AeMeteringMode"),
    **_each(int, "AfMetering AfMode AfPause AfRange AfSpeed AfTrigger AnalogueGainMode AwbMode"),
    **_each(int, "ColourTemperature ExposureTime ExposureTimeMode HdrMode"),
    **_each(float, "AnalogueGain Brightness Contrast DigitalGain ExposureValue Gamma"),
    **_each(float, "LensPosition Saturation Sharpness"),
    "ColourCorrectionMatrix": _several(float, 9),
    "ColourGains": _several(float, 2),
    "FrameDurationLimits": _several(int, 2),
    "ScalerCrop": _several(int, 4),
}
_RASPIMOUSE = {
    **_each(str, "odom_frame_id odom_child_frame_id odom_frame_prefix"),
    **_each(bool, "use_light_sensors use_pulse_counters initial_motor_power use_sim_time"),
    **_each(float, "odom_hz switches_hz light_sensors_hz wheel_diameter wheel_tread"),
    **_each(float, "pulses_per_revolution odometry_scale_left_wheel odometry_scale_right_wheel"),
}
_TYPES = {"camera_ros": _CAMERA_ROS, "raspimouse": _RASPIMOUSE}

# libcamera ignores each of these values unless the automatic that sets it is switched off.
_MANUAL: dict[str, dict[str, Any]] = {
    "AnalogueGain": {"AnalogueGainMode": 1},
    "ColourGains": {"AwbEnable": False},
    "LensPosition": {"AfMode": 0},
}


def typed(package: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """Raises pydantic's error for a value that cannot be converted, and for an unknown name."""
    if package not in _TYPES:
        return parameters
    fields: dict[str, Any] = {name: (kind, None) for name, kind in _TYPES[package].items()}
    model = pydantic.create_model(package, __base__=Settings, **fields)
    # Such as qos_overrides.*, which every node has.
    nested = {name: value for name, value in parameters.items() if "." in name}
    plain = {name: value for name, value in parameters.items() if name not in nested}
    values = model.model_validate(plain).model_dump(exclude_unset=True)
    for name in _MANUAL.keys() & values.keys():
        values = _MANUAL[name] | values
    return values | nested
