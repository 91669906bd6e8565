"""A gamepad's layout, and what its stream of reports means."""

import math
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from boxpush_core.command import Command, Limits
from boxpush_core.errors import UserError
from boxpush_core.files.settings import Settings, load_settings, shipped_or_file
from boxpush_teleop.devices.intent import HOLD, RELEASE, Contact, Doubt, Intent, Press

PADS = Path(__file__).parents[1] / "pads"
LOST_AFTER_S = 0.3  # joy repeats every 0.05 s
GONE_AFTER_S = 0.8  # no longer a hiccup of a busy computer
SILENT_AFTER_S = 1.3  # until then the last marks are still repeated
# SDL lets go of every button of an unplugged pad, and joy sends that before it falls silent.
# So a release counts only once the pad has gone on reporting for this long.
RELEASE_AFTER_S = 0.12
# joy repeats the last state of a wireless pad that is lost, with fresh stamps. Only a change tells
# it from a stick held at its end, so the person is asked for one in time.
ASK_AFTER_S = 3.5
FROZEN_AFTER_S = 4.5


class _LinearAxis(Settings):
    x: NonNegativeInt
    invert: bool = False


class _AngularAxis(Settings):
    yaw: NonNegativeInt
    invert: bool = False


class Layout(Settings):
    """Indices into sensor_msgs/Joy, under teleop_twist_joy's names."""

    enable_button: NonNegativeInt
    axis_linear: _LinearAxis
    axis_angular: _AngularAxis
    buttons: dict[Press, NonNegativeInt] = Field(default_factory=dict)
    deadzone: float = Field(default=0.08, ge=0, lt=1)

    @model_validator(mode="after")
    def _one_job_each(self) -> Self:
        used = [self.enable_button, *self.buttons.values()]
        for button in used:
            if used.count(button) > 1:
                raise ValueError(f"button {button} has two jobs: give each job its own button")
        if self.axis_linear.x == self.axis_angular.yaw:
            raise ValueError("axis_linear and axis_angular are the same axis: give each its own")
        return self


def load_layout(name: str) -> Layout:
    return load_settings(Layout, shipped_or_file(name, PADS, "pad layout"))


class _Touches:
    """Changes of any axis or button, however small. The layout need not use it."""

    def __init__(self) -> None:
        self.changed_s = -math.inf
        # The last change that the pad outlived, unlike SDL's letting go of one that is gone.
        self.sure_s = -math.inf
        self._state = b""
        self._unsure: tuple[float, float] | None = None  # now_s and sent_s of a change

    def heard(self, values: Sequence[float], now_s: float, sent_s: float) -> None:
        if self._unsure and abs(sent_s - self._unsure[1]) >= RELEASE_AFTER_S:
            self.sure_s, self._unsure = self._unsure[0], None
        state = array("d", values).tobytes()  # as numbers, NaN would differ from itself
        if state != self._state:
            self._state, self.changed_s = state, now_s
            self._unsure = self._unsure or (now_s, sent_s)


class Pad:
    def __init__(self, layout: Layout, limits: Limits) -> None:
        self._layout = layout
        self._limits = limits
        self._heard_s = -math.inf
        self._intent: Intent | None = None
        self._let_go_s: float | None = None
        self._down: set[Press] = set()
        self._touches = _Touches()
        self._frozen_s = -math.inf
        # Lost in a take-over. Plugging it in again must not set the robot going.
        self.awaits_dead_man = False

    def report(
        self, axes: Sequence[float], buttons: Sequence[int], now_s: float, sent_s: float
    ) -> list[Press]:
        """Takes the pad's state and returns the new presses. `sent_s` is on the sender's clock."""
        layout = self._layout
        self._check_size(len(axes), len(buttons))
        down = {press for press, index in layout.buttons.items() if buttons[index]}
        if self._heard_s == -math.inf:
            self._down = down  # held since before we started
        if not self.is_live(now_s):
            self._let_go_s = None
        if self._intent and self._intent.driving and now_s - self._heard_s > SILENT_AFTER_S:
            self.awaits_dead_man = True
        presses = [press for press in Press if press in down - self._down]
        self._down, self._heard_s = down, now_s
        self._touches.heard([*axes, *buttons], now_s, sent_s)
        if buttons[layout.enable_button]:
            self._intent = self._drive(axes)
            if self._moving_untouched_s(now_s) > FROZEN_AFTER_S:
                self._frozen_s = now_s
            if self._is_frozen:
                self._intent = HOLD
            self._let_go_s, self.awaits_dead_man = None, self._is_frozen
        else:
            self._let_go(sent_s)
        return presses

    def unplugged(self) -> None:
        """For a caller that knows, and need not wait for the silence."""
        self._heard_s = -math.inf

    def is_live(self, now_s: float) -> bool:
        return now_s - self._heard_s <= LOST_AFTER_S

    def intent(self, now_s: float) -> Intent | None:
        if self._intent is None or now_s - self._heard_s > SILENT_AFTER_S:
            return None
        return HOLD if self._intent.driving and not self.is_live(now_s) else self._intent

    def contact(self, now_s: float) -> Contact | None:
        if not (self._intent and self._intent.driving):
            return None
        doubt = Doubt.RISING if self._moving_untouched_s(now_s) > ASK_AFTER_S else Doubt.NONE
        if self._is_frozen or now_s - self._heard_s > GONE_AFTER_S:
            doubt = Doubt.LOST
        return Contact(doubt, self._touches.sure_s)

    @property
    def _is_frozen(self) -> bool:
        return self._frozen_s > self._touches.sure_s

    def _moving_untouched_s(self, now_s: float) -> float:
        """A robot that is told to stand still may wait for as long as the person likes."""
        moving = (
            self._intent and self._intent.command.is_finite and not self._intent.command.is_stop
        )
        return now_s - self._touches.changed_s if moving else 0.0

    def _let_go(self, sent_s: float) -> None:
        if self._let_go_s is None:
            self._let_go_s = sent_s
        # abs: the sender's clock may step back.
        if abs(sent_s - self._let_go_s) >= RELEASE_AFTER_S and not self.awaits_dead_man:
            self._intent = RELEASE
        elif self._intent and self._intent.driving:
            self._intent = HOLD

    def _drive(self, axes: Sequence[float]) -> Intent:
        linear, angular = self._layout.axis_linear, self._layout.axis_angular
        if not (math.isfinite(axes[linear.x]) and math.isfinite(axes[angular.yaw])):
            return HOLD
        command = Command(
            self._limits.linear * self._shaped(axes[linear.x], linear.invert),
            self._limits.angular * self._shaped(axes[angular.yaw], angular.invert),
        )
        return Intent(True, self._limits.clamp(command))

    def _shaped(self, tilt: float, invert: bool) -> float:
        deadzone = self._layout.deadzone
        if abs(tilt) <= deadzone:
            return 0.0
        return math.copysign((abs(tilt) - deadzone) / (1 - deadzone), -tilt if invert else tilt)

    def _check_size(self, axes: int, buttons: int) -> None:
        layout = self._layout
        last_axis = max(layout.axis_linear.x, layout.axis_angular.yaw)
        last_button = max([layout.enable_button, *layout.buttons.values()])
        if last_axis >= axes or last_button >= buttons:
            raise UserError(
                f"the layout uses axis {last_axis} and button {last_button}, but the pad has "
                f"{axes} axes and {buttons} buttons: run joy's game_controller_node, "
                "or give a layout for this pad."
            )
