"""The nodes' parameters, with their defaults."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator

from boxpush_core.command import Limits
from boxpush_core.files.settings import Settings
from boxpush_core.labels.kinds import check_kind
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_teleop.health import LOW_DISK_GB
from boxpush_teleop.marker import ERASE_S, Marker
from boxpush_teleop.mix import USUAL_MIX
from boxpush_teleop.recorder import CAMERA_TOPIC


class DriveParameters(Settings):
    scale_linear: PositiveFloat = Field(default=Limits().linear, alias="scale_linear.x")
    scale_angular: PositiveFloat = Field(default=Limits().angular, alias="scale_angular.yaw")
    kind: str = KINDS[0]
    view: str = VIEWS[0]
    erase_s: PositiveFloat = ERASE_S

    _is_a_kind = field_validator("kind")(check_kind)

    @field_validator("view")
    @classmethod
    def _is_a_view(cls, word: str) -> str:
        if word.lower() not in VIEWS:
            raise ValueError(f"'{word}' is not one of {', '.join(VIEWS)}")
        return word.lower()

    @property
    def limits(self) -> Limits:
        return Limits(self.scale_linear, self.scale_angular)

    def marker(self) -> Marker:
        return Marker(self.kind, self.view, self.erase_s)


class PadParameters(DriveParameters):
    pad: str = "standard"


class RecordingParameters(Settings):
    bag: str = ""
    camera_topic: str = CAMERA_TOPIC
    mix: str = USUAL_MIX
    low_disk_gb: NonNegativeFloat = LOW_DISK_GB
