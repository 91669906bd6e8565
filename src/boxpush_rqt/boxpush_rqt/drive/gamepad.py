"""A pad on this computer, read through SDL and reported as joy's game_controller_node would."""

import os

# Qt has the window and Python the signals; SDL gets only the pad.
os.environ.update(
    SDL_VIDEODRIVER="dummy",
    SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS="1",
    SDL_NO_SIGNAL_HANDLERS="1",
    PYGAME_HIDE_SUPPORT_PROMPT="1",
)

import pygame
from pygame._sdl2 import controller

_FULL_TILT = 32767
_RUMBLE_MS = 1000


class Gamepad:
    """The first pad that is plugged in, now or later."""

    def __init__(self) -> None:
        pygame.display.init()
        controller.init()
        self._pad: controller.Controller | None = None

    def read(self) -> tuple[list[float], list[int]] | None:
        """Axes and buttons, or None with no pad."""
        pygame.event.clear()
        if not (self._pad and self._pad.attached()):
            pads = filter(controller.is_controller, range(controller.get_count()))
            self._pad = next(map(controller.Controller, pads), None)
        if self._pad is None:
            return None
        axes = map(self._pad.get_axis, range(pygame.CONTROLLER_AXIS_MAX))
        buttons = map(self._pad.get_button, range(pygame.CONTROLLER_BUTTON_MAX))
        return [-axis / _FULL_TILT for axis in axes], list(map(int, buttons))

    def rumble(self, intensity: float) -> None:
        if self._pad:
            self._pad.rumble(intensity, intensity, _RUMBLE_MS)
