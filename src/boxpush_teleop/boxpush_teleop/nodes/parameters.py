"""The nodes' parameters. The package's config/ holds each node's as a file to copy."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator

from boxpush_core.command import Limits
from boxpush_core.files.settings import Settings
from boxpush_core.labels.kinds import check_kind
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_teleop.operating.episodes import ERASE_S, Episodes
from boxpush_teleop.recording.health import LOW_DISK_GB
from boxpush_teleop.recording.mix import USUAL_MIX
from boxpush_teleop.recording.recorder import CAMERA_TOPIC


class DriveParameters(Settings):
    scale_linear: PositiveFloat = Field(
        Limits().linear, alias="scale_linear.x", description="top speed, m/s"
    )
    scale_angular: PositiveFloat = Field(
        Limits().angular, alias="scale_angular.yaw", description="top turn rate, rad/s"
    )
    kind: str = Field(KINDS[0], description="the kind of episode to begin with")
    view: str = Field(VIEWS[0], description="what the person looks at: direct or onboard")
    erase_s: PositiveFloat = Field(ERASE_S, description="how much driving one press erases")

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

    def episodes(self) -> Episodes:
        return Episodes(self.kind, self.view, self.erase_s)


class PadParameters(DriveParameters):
    pad: str = Field("standard", description="a layout in pads/, or a YAML file")


class RecordingParameters(Settings):
    bag: str = Field("", description="the recorder's folder")
    camera_topic: str = Field(CAMERA_TOPIC, description="raw, unless it ends in /compressed")
    mix: str = Field(USUAL_MIX, description="the samples wanted of each kind")
    low_disk_gb: NonNegativeFloat = Field(
        LOW_DISK_GB, description="less free space raises an alarm"
    )
