"""Small pictures from the robots that are on the screen, and from no others. No Qt here."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from boxpush_core.camera.mount import upright
from boxpush_core.images import BadFrame, Pixels
from boxpush_policy.frames import to_input
from boxpush_ros.node.link import Link
from boxpush_ros.robot.listeners import listen_to_frames, listen_to_mount
from boxpush_ros.robot.topics import INPUT_TOPIC

WIDTH, HEIGHT = 64, 48


class Thumbnails:
    def __init__(self) -> None:
        self._link = Link("thumbnails")
        self._subscriptions: dict[tuple[str, str], Any] = {}
        self._frames: dict[str, Any] = {}
        self._upside_down: dict[str, bool] = {}

    def take(self, topics: Mapping[str, str]) -> dict[str, Pixels]:
        """Listens to just these robots' topics, and gives the pictures that are new."""
        node = self._link.node
        for unwanted in self._subscriptions.keys() - topics.items():
            node.destroy_subscription(self._subscriptions.pop(unwanted))
        for robot, topic in topics.items() - self._subscriptions.keys():
            heard = partial(self._heard, robot)
            self._subscriptions[robot, topic] = listen_to_frames(node, topic, heard)
        # A policy's input is upright already.
        cameras = {robot for robot, topic in topics.items() if not topic.endswith(INPUT_TOPIC)}
        for robot in cameras - self._upside_down.keys():
            self._upside_down[robot] = False
            listen_to_mount(node, robot, partial(self._upside_down.__setitem__, robot))
        self._link.drain()
        pictures = {}
        while self._frames:
            robot, frame = self._frames.popitem()
            try:
                turn = robot in cameras and self._upside_down[robot]
                pictures[robot] = upright(to_input(frame, WIDTH, HEIGHT), turn)
            except BadFrame:
                continue  # The old picture goes stale, and is cleared.
        return pictures

    def close(self) -> None:
        self._link.close()

    def _heard(self, robot: str, frame: Any) -> None:
        self._frames[robot] = frame
