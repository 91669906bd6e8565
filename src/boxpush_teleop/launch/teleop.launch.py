"""The gamepad's driver and teleop_node, on the computer that the pad is connected to.

`ros2 launch` runs in the system's Python, so nothing imported here may need a locked package.
"""

from launch.actions import DeclareLaunchArgument, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from boxpush_core.command import Limits
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_teleop.operating.episodes import ERASE_S
from launch import LaunchDescription

PARAMETERS = {
    "pad": ("standard", "a shipped layout (standard, one_stick) or a YAML file"),
    "kind": (KINDS[0], "the kind to begin with: single, static, dynamic, recovery or your own"),
    "view": (VIEWS[0], "what you drive by: direct (your eyes) or onboard (the stream alone)"),
    "erase_s": (ERASE_S, "seconds of driving that one press erases"),
    "scale_linear.x": (Limits().linear, "m/s at full stick"),
    "scale_angular.yaw": (Limits().angular, "rad/s at full stick"),
}


def generate_launch_description() -> LaunchDescription:
    namespace = LaunchConfiguration("namespace")
    driver = Node(
        package="joy",
        executable="game_controller_node",
        namespace=namespace,
        # No dead zone here: a stick that jitters inside it keeps joy from repeating.
        parameters=[
            {"deadzone": 0.0, "coalesce_interval_ms": 15},
            {"device_id": ParameterValue(LaunchConfiguration("device_id"), value_type=int)},
        ],
        prefix="setpriv --pdeathsig TERM",
        exec_name="joy",
        on_exit=Shutdown(),
        condition=IfCondition(LaunchConfiguration("driver")),
    )
    as_typed = {
        name: ParameterValue(LaunchConfiguration(name), value_type=str) for name in PARAMETERS
    }
    teleop = Node(
        package="boxpush_teleop",
        executable="teleop_node",
        namespace=namespace,
        parameters=[as_typed],
        output="screen",
        additional_env={"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{severity}: {message}"},
        on_exit=Shutdown(),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("namespace", default_value="", description="the robot to drive"),
            DeclareLaunchArgument("driver", default_value="true", description="start joy too"),
            DeclareLaunchArgument("device_id", default_value="0", description="which pad"),
            *(
                DeclareLaunchArgument(name, default_value=str(default), description=text)
                for name, (default, text) in PARAMETERS.items()
            ),
            driver,
            teleop,
        ]
    )
