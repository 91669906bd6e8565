"""One robot's result, and what to do about it in plain sentences."""

import math
from dataclasses import dataclass
from typing import Any

from boxpush_core.description import Description
from boxpush_eval.calibration.survey import Motion, Mounting

# Beyond these, a robot is to be adjusted. Each is well above the error of measuring it.
ANGLE_DEG, HEIGHT_M, DRIFT_DEG_PER_M, SPEED_SHARE, COLOUR_SHARE = 2.0, 0.015, 15.0, 0.1, 0.08


@dataclass
class Result:
    """What was not measured is None."""

    mounting: Mounting | None = None
    motion: Motion | None = None
    wall_shares: list[float] | None = None  # Red, green and blue under the fleet's controls.
    problem: str = ""  # Why it was not measured whole.

    def adjustments(self, description: Description) -> list[str]:
        return [
            *(_of_mounting(self.mounting, description) if self.mounting else []),
            *(_of_motion(self.motion, description) if self.motion else []),
            *(_of_colours(self.wall_shares) if self.wall_shares else []),
        ]

    def document(self, description: Description) -> dict[str, Any]:
        figures = dict.fromkeys(Mounting._fields + Motion._fields)
        for part in (self.mounting, self.motion):
            if part:
                figures |= {name: round(value, 4) for name, value in part._asdict().items()}
        return figures | {
            "wall_shares": self.wall_shares,
            "adjustments": self.adjustments(description),
            "problem": self.problem or None,
        }

    def lines(self, description: Description) -> list[str]:
        lines = []
        if self.mounting:
            tilt_deg, roll_deg, height_m = self.mounting
            lines.append(
                f"Camera: tilt {tilt_deg:.1f} degrees, roll {roll_deg:z.1f} degrees, "
                f"height {1000 * height_m:.0f} mm."
            )
        if self.motion:
            drift, share = self.motion
            lines.append(
                f"Base: drifts {abs(drift):.0f} degrees a metre to the {_side(drift)}, "
                f"at {share:.0%} of the commanded speed."
            )
        lines += self.adjustments(description)
        if self.problem:
            lines.append(f"{'Not finished' if lines else 'Not measured'}: {self.problem}")
        elif not self.adjustments(description):
            lines.append(f"Nothing to adjust{'' if self.motion else ' on the camera'}.")
        return lines


def _side(leftwards: float) -> str:
    return "left" if leftwards > 0 else "right"


def _of_mounting(found: Mounting, description: Description) -> list[str]:
    wanted, advice = description.camera, []
    if abs(off := found.tilt_deg - wanted.tilt_deg) > ANGLE_DEG:
        advice.append(f"Tilt the camera {'up' if off > 0 else 'down'} by {abs(off):.1f} degrees.")
    if abs(off := found.roll_deg) > ANGLE_DEG:
        advice.append(
            f"Level the camera: raise its side on the robot's {_side(-off)} "
            f"by {abs(off):.1f} degrees."
        )
    if abs(off := found.height_m - wanted.height_m) > HEIGHT_M:
        advice.append(f"{'Lower' if off > 0 else 'Raise'} the camera by {1000 * abs(off):.0f} mm.")
    return advice


def _of_motion(found: Motion, description: Description) -> list[str]:
    advice = []
    if abs(drift := found.drift_deg_per_m) > DRIFT_DEG_PER_M:
        slower = math.radians(abs(drift)) * description.tread_m
        advice.append(
            f"The {_side(drift)} wheel covers {slower:.1%} less ground than the other: "
            "clean both tyres, tighten its hub, and see that nothing drags."
        )
    if abs(off := found.speed_share - 1) > SPEED_SHARE:
        advice.append(
            f"The base is {abs(off):.0%} too {'fast' if off > 0 else 'slow'}: charge it, and if "
            f"that stays, multiply its driver's wheel diameter by {found.speed_share:.2f}."
        )
    return advice


def _of_colours(shares: list[float]) -> list[str]:
    off = [
        f"{abs(share - 1):.0%} {'more' if share > 1 else 'less'} {name}"
        for name, share in zip(("red", "green", "blue"), shares, strict=True)
        if abs(share - 1) > COLOUR_SHARE
    ]
    fix = "clean its lens, and see that the light and the camera's model are the same"
    return [f"It sees {', '.join(off)} than the fleet's camera: {fix}."] if off else []
