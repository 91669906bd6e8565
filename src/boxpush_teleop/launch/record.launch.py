"""`ros2 bag record`, and the node that tells the operator how it is going. Run it on the robot."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from boxpush_core.names import check_namespace, check_topic
from boxpush_core.settings import parse_settings
from boxpush_teleop.mix import mix
from boxpush_teleop.names import under
from boxpush_teleop.parameters import RecordingParameters
from boxpush_teleop.recorder import CAMERA_TOPIC, next_bag, record_command
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    robot = check_namespace(given["namespace"])
    texts = {key: given[key] for key in ("camera_topic", "mix", "low_disk_gb")}
    # A mistake is refused here, before there is a bag.
    mix(parse_settings(RecordingParameters, texts, "argument").mix)
    bag = next_bag(Path(given["out"]).expanduser().absolute(), robot)
    # Not cmd_vel: were teleop never to start, a policy's commands would pass for a person's.
    topics = [under(robot, check_topic(given["camera_topic"])), under(robot, "operator")]
    texts["bag"] = str(bag)
    return [
        ExecuteProcess(
            cmd=record_command(bag, robot, topics),
            name="recorder",
            output="screen",
            on_exit=Shutdown(),
        ),
        Node(
            package="boxpush_teleop",
            executable="recording_node",
            namespace=robot,
            parameters=[{key: ParameterValue(text, value_type=str) for key, text in texts.items()}],
            output="screen",
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    defaults = RecordingParameters()
    arguments = [
        ("namespace", "", "the robot to record"),
        ("out", "bags", "the folder of bags; each run adds a new one"),
        ("camera_topic", CAMERA_TOPIC, "ends in /compressed for JPEG, else raw frames"),
        ("mix", defaults.mix, "the samples wanted of each kind"),
        ("low_disk_gb", defaults.low_disk_gb, "warn when less than this is free"),
    ]
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=str(default), description=text)
                for name, default, text in arguments
            ),
            OpaqueFunction(function=start),
        ]
    )
