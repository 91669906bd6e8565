"""What a bag says about which way up its robot's camera is."""

from collections import Counter

from boxpush_core.bags import message_types as types
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.messages import decode
from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.errors import UserError


class MountReader:
    def __init__(self, counts: Counter[Topic], camera: Topic, commands: Topic) -> None:
        self.said: set[bool] = set()

        def is_ours(topic: Topic) -> bool:
            robot = topic.name.removesuffix(MOUNT_TOPIC)
            return robot != topic.name and any(t.name.startswith(robot) for t in (camera, commands))

        ours = [topic for topic in counts if topic.type == types.BOOL and is_ours(topic)]
        self.topic = max(ours, key=lambda topic: len(topic.name), default=None)

    def take(self, topic: Topic, data: bytes) -> None:
        try:
            self.said.add(bool(decode(data, topic).data))
        except UserError:
            self.said |= {True, False}  # It may have been either.
