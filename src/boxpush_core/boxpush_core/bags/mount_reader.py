"""What a bag says about its robot's camera: which way up it is, and the range of its YUV."""

from collections import Counter
from collections.abc import Iterable

from boxpush_core.bags import message_types as types
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.messages import decode
from boxpush_core.bags.topics import TopicChoice, choose_topics
from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.camera.yuv import FULL_RANGE_TOPIC
from boxpush_core.errors import UserError


def _of_this_robot(
    name: str, topics: Iterable[Topic], camera: Topic, commands: Topic
) -> Topic | None:
    def is_ours(topic: Topic) -> bool:
        robot = topic.name.removesuffix(name)
        return robot != topic.name and any(t.name.startswith(robot) for t in (camera, commands))

    return max(filter(is_ours, topics), key=lambda topic: len(topic.name), default=None)


def says_full_range(counts: Counter[Topic], choice: TopicChoice) -> bool:
    """From the list of topics, since the message itself may come after the first frames."""
    try:
        return bool(_of_this_robot(FULL_RANGE_TOPIC, counts, *choose_topics(counts, choice)))
    except UserError:
        return False  # Reading the bag will say what is wrong.


class MountReader:
    def __init__(self, counts: Counter[Topic], camera: Topic, commands: Topic) -> None:
        self.said: set[bool] = set()
        flags = (topic for topic in counts if topic.type == types.BOOL)
        self.topic = _of_this_robot(MOUNT_TOPIC, flags, camera, commands)

    def take(self, topic: Topic, data: bytes) -> None:
        try:
            self.said.add(bool(decode(data, topic).data))
        except UserError:
            self.said |= {True, False}  # It may have been either.
