"""What runs on a robot: the gate, the watchdog, and if asked for, a policy and the drivers."""

import shutil
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ament_index_python import PackageNotFoundError, get_package_share_directory
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from boxpush_ros.robot.topics import COMMAND_TOPIC, POLICY_COMMAND_TOPIC
from launch import LaunchContext, LaunchDescription

if TYPE_CHECKING:
    from boxpush_policy.onboard.bringup import Bringup
    from boxpush_policy.onboard.robot import DriverNode

ARGUMENTS = {
    "model": ("", "base or a policy.tflite; with none, only an operator drives"),
    "namespace": ("", "this robot's name"),
    "robot": ("none", "the drivers to start: none, pimouse, turtlebot3 or a YAML file"),
    "autostart": ("false", "let the policy drive at once, for unattended_s"),
    "unattended_s": ("", "seconds of driving after autostart or gate/start, if not the usual"),
    "camera_topic": ("", "if not the robot's usual one (camera/image_raw)"),
    "stamped": ("", "true: the base takes TwistStamped (usual); false: Twist"),
    "use_sim_time": ("false", "for a simulated robot"),
}


def _bringup(context: LaunchContext) -> "Bringup":
    # `ros2 launch` always runs in the system's Python. Our locked packages are in the environment
    # whose python3 runs the nodes.
    environment = Path(shutil.which("python3") or sys.executable).parents[1]
    sys.path.insert(0, sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    try:
        from boxpush_policy.onboard.bringup import bringup
    except ImportError as error:
        fix = "launch inside the environment, with './run exec ros2 ...'"
        raise RuntimeError(f"{error}: {fix}.") from None
    return bringup({name: context.launch_configurations[name] for name in ARGUMENTS})


def _share(package: str) -> Path:
    try:
        return Path(get_package_share_directory(package))
    except PackageNotFoundError:
        raise RuntimeError(f"this robot needs the ROS package '{package}': install it.") from None


def _parameter_file(name: str) -> str:
    package, _, rest = name.partition("/")
    path = _share(package) / rest if package else Path(name)
    if not path.is_file():
        raise RuntimeError(f"{path} does not exist: correct the robot's parameter_files.")
    return str(path)


def _node(namespace: str, parameters: dict[str, Any], files: Any = (), **options: Any) -> Node:
    # Or launch would read a text such as "1e3" as YAML.
    values = {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in parameters.items()
    }
    return Node(
        namespace=namespace,
        parameters=[*files, values],
        # A terminated `ros2 launch` would otherwise leave its nodes running.
        prefix="setpriv --pdeathsig TERM",
        exec_name=options["executable"],  # For the log, which would name the prefix.
        output="screen",
        **options,
    )


def _driver(namespace: str, driver: "DriverNode") -> Node:
    def cut_power(*_: Any) -> None:
        # The Pi Mouse's wheels outlive its driver, and no command can reach them any more.
        switch = getattr(driver, "power_switch", None)
        if switch and Path(switch).exists():
            Path(switch).write_text("0\n")

    _share(driver.package)
    return _node(
        namespace,
        driver.parameters,
        [_parameter_file(name) for name in driver.parameter_files],
        package=driver.package,
        executable=driver.executable,
        name=driver.name,
        arguments=list(driver.arguments),
        remappings=list(driver.remappings.items()),
        on_exit=cut_power,
    )


def _start(context: LaunchContext) -> list[Any]:
    plan = _bringup(context)
    namespace = plan.namespace

    def ours(name: str, parameters: dict[str, Any], **options: Any) -> Node:
        return _node(
            namespace, parameters, package="boxpush_policy", executable=f"{name}_node", **options
        )

    def restart_gate(*_: Any) -> Node | None:
        # Not `respawn` from the start, which would repeat `autostart`.
        if context.is_shutdown:
            return None
        return ours("gate", plan.gate, respawn=True, respawn_delay=1.0)

    actions = [
        *(_driver(namespace, driver) for driver in plan.drivers),
        ours("watchdog", plan.watchdog, respawn=True, respawn_delay=1.0),
        ours("gate", plan.gate | {"autostart": plan.autostart}, on_exit=restart_gate),
    ]
    if not plan.policy:
        return [*actions, LogInfo(msg="no model:=FILE given, so only an operator can drive")]
    # No respawn: it would drive off again, and with this model even if another was swapped in.
    return [
        *actions,
        ours("policy", plan.policy, remappings=[(COMMAND_TOPIC, POLICY_COMMAND_TOPIC)]),
    ]


def generate_launch_description() -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=_start)])
