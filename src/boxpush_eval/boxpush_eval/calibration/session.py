"""The steps for one robot after another. The first that can settles the fleet's exposure."""

from dataclasses import dataclass
from typing import Protocol

from boxpush_core.arena import Arena
from boxpush_core.description import Description
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.calibration import LEG_S, LEGS, SPEED_M_S
from boxpush_eval.calibration.advice import Result
from boxpush_eval.calibration.exposure import Controls, make_readable, settle, wall_shares
from boxpush_eval.calibration.survey import Survey


class Subject(Protocol):
    """A robot on the spot. Both methods raise UserError when it does not do as asked."""

    def shoot(self, controls: Controls | None = None) -> Pixels:
        """A new, upright picture, WIDTH_PX wide. Controls stay in force for later ones."""

    def drive(self, speed_m_s: float, for_s: float) -> float:
        """Drives straight and stops. Returns the distance that was commanded."""


@dataclass
class Session:
    arena: Arena
    description: Description
    mains_hz: int | None  # None leaves exposure and colour alone.
    controls: Controls | None = None  # The fleet's, once they are settled.
    drawing: Pixels | None = None  # Of the latest robot, if it gave a picture.

    def measure(self, subject: Subject, drive: bool) -> Result:
        result, self.drawing = Result(), None
        try:
            if self.mains_hz and not self.controls:
                controls, pixels = make_readable(subject.shoot, self.mains_hz)
                walls, colour = self._survey(pixels).walls(), self.arena.wall_colour
                self.controls = settle(subject.shoot, controls, walls, colour, self.mains_hz)
            pixels = subject.shoot(self.controls)
            survey = self._survey(pixels)
            # Before any drive: only a robot that is known to face the tower may back away.
            result.mounting = survey.mounting()
            if self.controls:
                shares = wall_shares(pixels, survey.walls(), self.arena.wall_colour)
                result.wall_shares = shares.round(3).tolist()
            if drive:
                for _ in range(LEGS):
                    commanded_m = subject.drive(SPEED_M_S, LEG_S)
                    survey.add_leg(subject.shoot(), commanded_m)
                result.mounting = None  # Should these pictures contradict the first.
                result.mounting, result.motion = survey.mounting(), survey.motion()
        except UserError as error:
            result.problem = str(error)
        return result

    def _survey(self, pixels: Pixels) -> Survey:
        survey = Survey(self.arena, self.description.camera, pixels)
        self.drawing = survey.drawing()
        survey.check()
        return survey
