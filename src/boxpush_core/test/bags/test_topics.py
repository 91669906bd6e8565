from collections import Counter

import pytest

from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.message_types import (
    COMPRESSED_IMAGE,
    GATE_STATE,
    IMAGE,
    OPERATOR,
    POLICY_STATUS,
    TWIST,
    TWIST_STAMPED,
)
from boxpush_core.bags.topics import TopicChoice, choose_topics
from boxpush_core.errors import UserError


def robot(namespace=""):
    return {f"{namespace}/camera/image_raw": IMAGE, f"{namespace}/cmd_vel": TWIST}


def choose(topics, **choice):
    counts = Counter(Topic(*topic) for topic in topics.items())
    return tuple(topic.name for topic in choose_topics(counts, TopicChoice(**choice)))


def test_topics_are_found_by_type():
    topics = {"/eye/jpg": COMPRESSED_IMAGE, "/base/speed": TWIST_STAMPED, "/joy": "Joy"}
    assert choose(topics) == ("/eye/jpg", "/base/speed")


@pytest.mark.parametrize("namespace", ["mouse1", "/mouse1", "/mouse1/"])
def test_a_namespace_picks_its_robot_and_no_other_that_starts_alike(namespace):
    topics = robot("/mouse1") | robot("/mouse10")
    assert choose(topics, namespace=namespace) == ("/mouse1/camera/image_raw", "/mouse1/cmd_vel")


def test_a_robot_with_no_namespace_can_be_picked_too():
    assert choose(robot() | robot("/m2"), namespace="/") == ("/camera/image_raw", "/cmd_vel")


def test_a_named_camera_picks_its_robot():
    topics = robot("/a") | robot("/b")
    assert choose(topics, camera_topic="/b/camera/image_raw")[1] == "/b/cmd_vel"
    assert choose(topics, namespace="b", camera_topic="camera/image_raw")[1] == "/b/cmd_vel"


def test_a_camera_that_belongs_to_no_robot_is_no_choice():
    assert choose(robot("/a") | {"/overhead/image": IMAGE})[0] == "/a/camera/image_raw"


def test_one_camera_with_several_transports_is_one_camera():
    names = (f"/camera/image_raw/{name}" for name in ("compressed", "compressedDepth", "zstd"))
    counts = Counter({Topic(name, COMPRESSED_IMAGE): 100 for name in names})
    counts.update(Topic(*topic) for topic in robot().items())
    assert choose_topics(counts, TopicChoice())[0].name == "/camera/image_raw/compressed"


def test_operator_comes_first_and_cmd_vel_second():
    topics = robot() | {"/cmd_vel_smoothed": TWIST_STAMPED}
    assert choose(topics)[1] == "/cmd_vel"
    assert choose(topics | {"/operator": OPERATOR, "/status": POLICY_STATUS})[1] == "/operator"


@pytest.mark.parametrize("commands", ["/cmd_vel", "/base/cmd_vel"])
def test_a_cameras_measured_speed_is_not_taken_for_the_commands(commands):
    topics = {"/zed/image": IMAGE, "/zed/twist": TWIST_STAMPED, commands: TWIST}
    with pytest.raises(UserError, match=f"{commands}, /zed/twist.*--command-topic"):
        choose(topics)
    for camera in (None, "/zed/image"):
        chosen = choose(topics, command_topic=commands, camera_topic=camera)
        assert chosen == ("/zed/image", commands)


def test_another_robots_policy_does_not_matter():
    topics = robot("/a") | robot("/b") | {"/b/policy/status": POLICY_STATUS}
    assert choose(topics, namespace="a")[1] == "/a/cmd_vel"


ACKERMANN = "ackermann_msgs/msg/AckermannDriveStamped"
POLICY = {"/policy/status": POLICY_STATUS}


@pytest.mark.parametrize(
    ("topics", "choice", "words"),
    [
        ({"/cmd_vel": TWIST}, {}, "no camera.*/cmd_vel"),
        ({"/image": IMAGE}, {}, "no commands.*record"),
        (robot("/a") | robot("/b"), {}, r"\(/a, /b\).*--namespace"),
        (robot("/a") | robot("/b"), {"namespace": "c"}, "no robot /c.*/a, /b"),
        (robot() | {"/rear": IMAGE}, {}, "/camera/image_raw, /rear.*--camera-topic"),
        (robot(), {"camera_topic": "/eye"}, "no camera topic /eye.*/camera/image_raw"),
        ({"/image": IMAGE, "/x": TWIST, "/y": TWIST}, {}, "/x, /y.*--command-topic"),
        (robot() | POLICY, {}, "a policy drove.*operator"),
        ({"/image": IMAGE, "/drive": ACKERMANN}, {}, "Ackermann.*/drive.*differential"),
        (robot() | {"/drive": ACKERMANN}, {}, "Ackermann.*differential"),
        (robot() | {"/policy/cmd_vel": TWIST}, {}, "a policy drove.*operator"),
        ({"/image": IMAGE, "/a/b": TWIST, "/gate/state": GATE_STATE}, {}, "the gate drove"),
        (robot() | POLICY | {"/operator": OPERATOR}, {"command_topic": "cmd_vel"}, "leave out"),
        (
            robot("/a") | robot("/b"),
            {"camera_topic": "/a/camera/image_raw", "command_topic": "/b/cmd_vel"},
            "another robot",
        ),
    ],
)
def test_a_refusal_names_the_cause_and_the_choices(topics, choice, words):
    with pytest.raises(UserError, match=words):
        choose(topics, **choice)
