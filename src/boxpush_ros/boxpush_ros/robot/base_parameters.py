"""The parameter that every node at either end of `cmd_vel` has."""

from pydantic import Field

from boxpush_core.files.settings import Settings


class BaseParameters(Settings):
    stamped: bool = Field(default=True, description="cmd_vel is TwistStamped, or else Twist")
