"""`ros2 bag record`, and the node that tells the operator how it is going. Run it on the robot.

`ros2 launch` runs in the system's Python, so nothing imported here may need a locked package.
"""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.camera.yuv import FULL_RANGE_TOPIC
from boxpush_core.cli.arguments import between
from boxpush_ros.names import check_namespace, check_topic, under
from boxpush_ros.robot.topics import OPERATOR_TOPIC, STATE_TOPIC, TELEOP_TOPIC
from boxpush_teleop.recording.health import LOW_DISK_GB
from boxpush_teleop.recording.mix import USUAL_MIX, mix
from boxpush_teleop.recording.recorder import CAMERA_TOPIC, next_bag, record_command
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    robot = check_namespace(given["namespace"])
    texts = {key: given[key] for key in ("camera_topic", "mix", "low_disk_gb")}
    # A mistake is refused here, before there is a bag.
    mix(given["mix"])
    between(0.0, 1e6)(given["low_disk_gb"])
    # Not cmd_vel: were teleop never to start, a policy's commands would pass for a person's.
    names = [check_topic(given["camera_topic"]), MOUNT_TOPIC, FULL_RANGE_TOPIC]
    names += [OPERATOR_TOPIC, TELEOP_TOPIC]
    names.append(STATE_TOPIC)  # what the robot did with those commands
    if IfCondition(LaunchConfiguration("use_sim_time")).evaluate(context):
        names.append("/clock")
    topics = [under(robot, name) for name in names]
    bag = next_bag(Path(given["out"]).expanduser().absolute(), robot)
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
    arguments = [
        ("namespace", "", "the robot to record"),
        ("out", "bags", "the folder of bags; each run adds a new one"),
        ("camera_topic", CAMERA_TOPIC, "ends in /compressed for JPEG, else raw frames"),
        ("mix", USUAL_MIX, "the samples wanted of each kind"),
        ("low_disk_gb", LOW_DISK_GB, "warn when less than this is free"),
        ("use_sim_time", "false", "for a simulated robot: records /clock too"),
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
