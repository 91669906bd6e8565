"""The gamepad's driver and teleop_node, on the computer that the pad is connected to."""

from launch.actions import DeclareLaunchArgument, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from boxpush_teleop.parameters import PadParameters
from launch import LaunchDescription

DESCRIPTIONS = {
    "pad": "a shipped layout (standard, one_stick) or a YAML file",
    "kind": "the dataset kind to begin with: single, static, dynamic or recovery",
    "view": "what you drive by: direct (your eyes) or onboard (the stream alone)",
    "erase_s": "seconds of driving that one press erases",
    "scale_linear.x": "m/s at full stick",
    "scale_angular.yaw": "rad/s at full stick",
}


def generate_launch_description() -> LaunchDescription:
    defaults = PadParameters().model_dump(by_alias=True)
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
        name: ParameterValue(LaunchConfiguration(name), value_type=str) for name in DESCRIPTIONS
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
                DeclareLaunchArgument(name, default_value=str(defaults[name]), description=text)
                for name, text in DESCRIPTIONS.items()
            ),
            driver,
            teleop,
        ]
    )
