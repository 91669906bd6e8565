"""Which topics of a bag are one robot's camera and its demonstrated commands."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from boxpush_core.bags import message_types as types
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.errors import NoDemonstration, UserError

CAMERAS = (types.IMAGE, types.COMPRESSED_IMAGE, *types.VIDEOS)
TWISTS = (types.TWIST, types.TWIST_STAMPED)
COMMANDS = (types.OPERATOR, *TWISTS)
# Other plugins of image_transport, which also send CompressedImage but no JPEG or PNG.
_OTHER_TRANSPORTS = ("/compressedDepth", "/zstd")
_STEERING_PACKAGES = (
    "ackermann_msgs/",
    "autoware_control_msgs/",
    "autoware_auto_control_msgs/",
    "control_msgs/msg/SteeringController",
)
_TRANSPORT = re.compile(r"/(compressed|ffmpeg|foxglove|compressed_video|h26[45])$")


class TopicChoice(NamedTuple):
    """What the user said, where the types alone do not decide."""

    namespace: str | None = None
    camera_topic: str | None = None
    command_topic: str | None = None


def choose_topics(counts: Counter[Topic], choice: TopicChoice) -> tuple[Topic, Topic]:
    """The camera and the commands. An error's message goes on from the bag's name."""
    everything = sorted(counts)
    cameras = _cameras(everything)
    if not _of(everything, COMMANDS):
        _refuse_steering(everything)
        raise NoDemonstration(
            "has no commands (no Operator, Twist or TwistStamped topic among "
            f"{_names(everything)}): record 'operator' or 'cmd_vel' too."
        )
    camera = _named(cameras, choice.camera_topic, choice, "camera")
    commands = _named(_of(everything, COMMANDS), choice.command_topic, choice, "command")
    robot, own = _one_robot(everything, choice.namespace, commands, camera)
    camera = camera or _camera(own, counts)
    if commands is None and not _of(own, (types.OPERATOR,)):
        _refuse_steering(own)
    if commands is None:
        commands = _commands(own, robot, counts)
        usual = [topic for topic in _of(everything, COMMANDS) if _is_usual(topic)]
        # A tracking camera publishes the speed that it measures, right beside its frames.
        if usual and commands not in usual and choice.namespace is None:
            raise _several_commands([*usual, commands])
    # With the gate's state, the reader can tell when a person drove.
    if commands.type != types.OPERATOR and not gate_topic(counts, commands):
        _refuse_other_drivers(own, commands)
    return camera, commands


def choose_camera(counts: Counter[Topic], name: str | None, hint: str) -> Topic:
    """The camera `name`, or else the one with `hint` in its name, or else the only one."""
    cameras = _cameras(sorted(counts))
    hinted = [topic for topic in _readable(cameras) if hint in topic.name]
    return _named(cameras, name, TopicChoice(), "camera") or _camera(hinted or cameras, counts)


def _cameras(topics: list[Topic]) -> list[Topic]:
    if cameras := _of(topics, CAMERAS):
        return cameras
    raise NoDemonstration(
        f"has no camera (no Image, CompressedImage or video topic among {_names(topics)}): "
        "record the camera's topic too."
    )


def _readable(topics: list[Topic]) -> list[Topic]:
    return [topic for topic in _of(topics, CAMERAS) if not topic.name.endswith(_OTHER_TRANSPORTS)]


def gate_topic(counts: Counter[Topic], commands: Topic) -> Topic | None:
    """Where the bag shows what became of `commands`: the gate's state, or else its cmd_vel."""
    robot = _parent(commands.name).removesuffix("/teleop")
    places = [(types.GATE_STATE, "gate/state")]
    if commands.type == types.OPERATOR:
        places += [(twist, "cmd_vel") for twist in TWISTS]
    found = {(topic.type, _absolute(topic.name)): topic for topic in counts}
    keys = [(type_name, _absolute(f"{robot}/{name}")) for type_name, name in places]
    return next((found[key] for key in keys if key in found), None)


def _refuse_steering(topics: list[Topic]) -> None:
    for topic in topics:
        if topic.type.startswith(_STEERING_PACKAGES):
            raise NoDemonstration(
                f"is from a base with Ackermann steering ({topic.name} is {topic.type}), and "
                "boxpush drives differential bases only: record one that turns on the spot."
            )


def _refuse_other_drivers(own: list[Topic], commands: Topic) -> None:
    if _of(own, (types.POLICY_STATUS,)) or any(t.name.endswith("/policy/cmd_vel") for t in own):
        driver = "a policy"
    elif _of(own, (types.GATE_STATE,)):
        driver = "the gate"
    else:
        return
    if _of(own, (types.OPERATOR,)):
        raise UserError(
            f"was recorded while {driver} drove, so {commands.name} is no demonstration: "
            "leave out --command-topic, and the labels come from 'operator'."
        )
    raise NoDemonstration(no_demonstration(driver, commands))


def no_demonstration(driver: str, commands: Topic) -> str:
    return (
        f"was recorded while {driver} drove, so {commands.name} is no demonstration: "
        "labels must then come from the 'operator' topic; record that too."
    )


def _one_robot(
    topics: list[Topic], namespace: str | None, commands: Topic | None, camera: Topic | None
) -> tuple[str, list[Topic]]:
    """A robot is a namespace that takes commands and has a camera below it."""
    named = [*filter(None, (commands, camera))]
    commanded = {
        _parent(topic.name)
        for topic in _of(topics, COMMANDS)
        if commands in (None, topic) or _is_usual(topic)
    }
    robots = {_owner(topic.name, commanded) for topic in _of(topics, CAMERAS)} - {""}
    if namespace is not None:
        robot = _absolute(namespace)
    elif named:
        robot = _owner(named[0].name, robots) or "/"
    elif len(robots) > 1:
        raise UserError(
            f"holds several robots ({', '.join(sorted(robots))}): choose one with --namespace."
        )
    else:
        robot = next(iter(robots), "/")
    for topic in named:
        if _owner(topic.name, robots) not in (robot, "/", ""):
            raise UserError(f"has {topic.name} on another robot than {robot}: name one robot only.")
    own = [topic for topic in topics if _owner(topic.name, robots | {robot}) == robot]
    if not own:
        known = ", ".join(sorted(robots)) or "/"
        raise UserError(f"has no robot {robot}: give --namespace one of {known}.")
    return robot, own


def _camera(own: list[Topic], counts: Counter[Topic]) -> Topic:
    cameras = _readable(own)
    if not cameras:
        choices = _names(_of(counts, CAMERAS))
        raise UserError(f"has no camera for this robot: give --camera-topic one of {choices}.")
    if len({_TRANSPORT.sub("", topic.name) for topic in cameras}) > 1:
        raise UserError(f"has several cameras ({_names(cameras)}): choose one with --camera-topic.")
    # Of one camera, whichever lost fewer frames. A video loses more, up to each key frame.
    return max(cameras, key=lambda topic: counts[topic] / (2 if topic.type in types.VIDEOS else 1))


def _commands(own: list[Topic], robot: str, counts: Counter[Topic]) -> Topic:
    twists = _of(own, TWISTS)
    cmd_vel = [topic for topic in twists if topic.name == _absolute(f"{robot}/cmd_vel")]
    choices = _of(own, (types.OPERATOR,)) or cmd_vel or twists
    if not choices:
        others = _names(_of(counts, COMMANDS))
        raise UserError(f"has no commands for {robot}: give --command-topic one of {others}.")
    if len(choices) > 1:
        raise _several_commands(choices)
    return choices[0]


def _several_commands(choices: list[Topic]) -> UserError:
    return UserError(
        f"has several command topics ({_names(choices)}): choose one with --command-topic."
    )


def _is_usual(commands: Topic) -> bool:
    return commands.type == types.OPERATOR or _absolute(commands.name).endswith("/cmd_vel")


def _named(topics: list[Topic], name: str | None, choice: TopicChoice, what: str) -> Topic | None:
    if name is None:
        return None
    for full_name in (_absolute(f"{choice.namespace or ''}/{name}"), _absolute(name)):
        for topic in topics:
            if topic.name == full_name:
                return topic
    raise UserError(f"has no {what} topic {name}: give --{what}-topic one of {_names(topics)}.")


def _of(topics: Iterable[Topic], type_names: tuple[str, ...]) -> list[Topic]:
    return [topic for topic in topics if topic.type in type_names]


def _names(topics: list[Topic], most: int = 8) -> str:
    more = f" and {len(topics) - most} more" if len(topics) > most else ""
    return ", ".join(topic.name for topic in topics[:most]) + more or "(none)"


def _absolute(name: str) -> str:
    return "/" + "/".join(filter(None, name.split("/")))


def _parent(name: str) -> str:
    return str(PurePosixPath(_absolute(name)).parent)


def _owner(name: str, namespaces: set[str]) -> str:
    """The deepest of `namespaces` that holds the topic; empty if none does."""
    parents = map(str, PurePosixPath(_absolute(name)).parents)
    return next((parent for parent in parents if parent in namespaces), "")
