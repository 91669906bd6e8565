"""Works out what onboard.launch.py starts, and refuses mistakes before anything runs."""

from dataclasses import dataclass
from typing import Any

import pydantic

from boxpush_core.files.settings import Settings, parse_settings
from boxpush_policy.driving.pilot import load_for_driving
from boxpush_policy.driving.timing import MAX_UNATTENDED_S, UNATTENDED_S
from boxpush_policy.health.camera_controls import METADATA_TOPIC
from boxpush_policy.onboard.robot import DriverNode, load_robot, robot_path
from boxpush_policy.shipped import model_path
from boxpush_ros.names import check_namespace, check_topic


class Arguments(Settings):
    model: str | None = None
    namespace: str = ""
    robot: str = "none"
    autostart: bool = False
    unattended_s: float = pydantic.Field(UNATTENDED_S, gt=0, le=MAX_UNATTENDED_S)
    use_sim_time: bool = False
    camera_topic: str | None = None
    stamped: bool | None = None


@dataclass(frozen=True)
class Bringup:
    namespace: str
    autostart: bool
    drivers: list[DriverNode]
    # Each of our nodes' parameters.
    gate: dict[str, Any]
    watchdog: dict[str, Any]
    policy: dict[str, Any] | None


def _kept_quiet(driver: DriverNode) -> DriverNode:
    """camera_ros reports every frame on /diagnostics, where a fleet's would drown the gates'."""
    if not driver.is_libcamera:
        return driver
    remappings = {"/diagnostics": METADATA_TOPIC} | driver.remappings
    return driver.model_copy(update={"remappings": remappings})


def bringup(given: dict[str, str]) -> Bringup:
    """From the launch arguments, of which an empty one counts as not given."""
    filled = {name: value for name, value in given.items() if value}
    arguments = parse_settings(Arguments, filled, "launch argument")
    robot = load_robot(arguments.robot)
    common = {
        "stamped": robot.stamped if arguments.stamped is None else arguments.stamped,
        "use_sim_time": arguments.use_sim_time,
    }
    mount = {} if robot.upside_down is None else {"upside_down": robot.upside_down}
    policy = None
    if arguments.model:
        model = model_path(arguments.model).absolute()
        load_for_driving(model, robot.upside_down)
        camera_topic = check_topic(arguments.camera_topic or robot.camera_topic)
        policy = common | mount | {"model": str(model), "camera_topic": camera_topic}
        if robot.camera:
            policy["robot"] = str(robot_path(arguments.robot).absolute())
    gate = common | {
        "max_linear": robot.max_linear,
        "max_angular": robot.max_angular,
        "full_range_yuv": robot.full_range_yuv,
        "unattended_s": float(arguments.unattended_s),
        "lifecycle_base": robot.base.name if robot.base and robot.base.lifecycle else "",
    }
    return Bringup(
        namespace=check_namespace(arguments.namespace),
        autostart=arguments.autostart,
        drivers=[_kept_quiet(driver) for driver in (robot.camera, robot.base) if driver],
        gate=gate | mount,
        watchdog=common,
        policy=policy,
    )
