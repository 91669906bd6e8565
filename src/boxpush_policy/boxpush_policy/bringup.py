"""Works out what onboard.launch.py starts, and refuses mistakes before anything runs.

A program of its own, JSON in and out: `ros2 launch` runs in the system's Python, which lacks
our locked packages.
"""

import json
import sys
from pathlib import Path
from typing import Any

from boxpush_core.errors import UserError
from boxpush_core.names import check_namespace, check_topic
from boxpush_core.settings import Settings, parse_settings
from boxpush_policy.pilot import load_for_driving
from boxpush_policy.robot import load_robot


class Arguments(Settings):
    model: str | None = None
    namespace: str = ""
    robot: str = "none"
    autostart: bool = False
    use_sim_time: bool = False
    camera_topic: str | None = None
    stamped: bool | None = None


def plan(given: dict[str, str]) -> dict[str, Any]:
    """The namespace, the drivers, and each of our nodes' parameters. Empty means not given."""
    filled = {name: value for name, value in given.items() if value}
    arguments = parse_settings(Arguments, filled, "launch argument")
    robot = load_robot(arguments.robot)
    common = {
        "stamped": robot.stamped if arguments.stamped is None else arguments.stamped,
        "use_sim_time": arguments.use_sim_time,
    }
    policy = None
    if arguments.model:
        model = Path(arguments.model).expanduser().absolute()
        load_for_driving(model)
        camera_topic = check_topic(arguments.camera_topic or robot.camera_topic)
        policy = common | {"model": str(model), "camera_topic": camera_topic}
    return {
        "namespace": check_namespace(arguments.namespace),
        "autostart": arguments.autostart,
        "policy": policy,
        "gate": common
        | {
            "max_linear": robot.max_linear,
            "max_angular": robot.max_angular,
            "lifecycle_base": robot.base.name if robot.base and robot.base.lifecycle else "",
        },
        "watchdog": common,
        "drivers": [driver.model_dump() for driver in (robot.camera, robot.base) if driver],
    }


if __name__ == "__main__":
    try:
        print(json.dumps(plan(json.loads(sys.argv[1]))))
    except (UserError, OSError) as error:
        print(json.dumps({"refusal": str(error)}))
