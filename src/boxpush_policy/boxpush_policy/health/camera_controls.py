"""Whether camera_ros runs with the controls of the robot's file.

Its parameters show what it accepted: one bad control, and none of them is set. The metadata of a
frame show what the sensor really did, but only for some controls.
"""

import contextlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from boxpush_policy.health.board import Finding, Level
from boxpush_policy.onboard.robot import DriverNode

# Where the launch file sends camera_ros's reports. Hidden, so that no recorder subscribes.
METADATA_TOPIC = "camera/_metadata"
# A sensor sets its gain and its exposure in steps, which are up to 4% wide.
_TOLERANCE = 0.05


@dataclass
class Readings:
    parameters: dict[str, Any] = field(default_factory=dict)  # None for one that is not set.
    metadata: dict[str, str] = field(default_factory=dict)  # As libcamera prints them.


def asked_controls(camera: DriverNode | None) -> dict[str, Any]:
    if not camera or not camera.is_libcamera:
        return {}
    return {name: value for name, value in camera.parameters.items() if name[0].isupper()}


def _in_force(name: str, readings: Readings) -> Any:
    with contextlib.suppress(KeyError, ValueError):  # A rectangle is not printed as JSON.
        return json.loads(readings.metadata[name])
    return readings.parameters.get(name)


def _agree(asked: Any, found: Any) -> bool:
    if found is None or np.shape(asked) != np.shape(found):
        return False
    return bool(np.allclose(found, asked, rtol=_TOLERANCE, atol=_TOLERANCE))


def control_findings(camera: DriverNode | None, readings: Readings) -> list[Finding]:
    asked = asked_controls(camera)
    if not asked:
        return []
    if not readings.parameters and not readings.metadata:
        return [Finding("controls", Level.ERROR, "camera_ros does not answer: see its log.")]
    found = {name: _in_force(name, readings) for name in asked}
    wrong = [
        f"{name} is {'not set' if found[name] is None else found[name]} instead of {value}"
        for name, value in asked.items()
        if not _agree(value, found[name])
    ]
    if wrong:
        fix = "see the camera's log, as one value out of its range drops them all"
        return [Finding("controls", Level.ERROR, f"{'; '.join(wrong)}: {fix}.")]
    return [Finding("controls", Level.OK, f"the camera runs with all {len(asked)} of the file's")]
