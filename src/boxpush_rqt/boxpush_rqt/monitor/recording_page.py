"""The onboard view to drive by, the mix so far, and buttons that do what the pad's do."""

import math
import time
from functools import partial
from typing import Any

from PyQt5.QtWidgets import QHBoxLayout, QLabel, QLineEdit
from std_srvs.srv import Trigger

from boxpush_core.errors import UserError
from boxpush_ros.names import check_topic, under
from boxpush_ros.node.link import Link
from boxpush_ros.robot.topics import OPERATOR_TOPIC, RECORDING_TOPIC, STATE_TOPIC
from boxpush_rqt.monitor.page import RobotPage, button
from boxpush_rqt.watch.robot_feed import RobotFeed
from boxpush_rqt.watch.window import WatchWindow
from boxpush_rqt.widgets.recording_panel import text_label
from boxpush_teleop.devices.intent import Press
from boxpush_teleop.recording.recorder import CAMERA_TOPIC

ANSWER_WITHIN_S = 2.0
_TITLES = {
    Press.START: "Start episode",
    Press.SAVE: "Save",
    Press.DISCARD: "Discard",
    Press.ERASE: "Erase last seconds",
    Press.KIND: "Next kind",
}


class RecordingPage(RobotPage):
    """It sends nothing on `operator`: teleop alone keeps the marks, and holds the robot."""

    def __init__(self, camera_topic: str = CAMERA_TOPIC) -> None:
        super().__init__("Recording", [STATE_TOPIC, OPERATOR_TOPIC, RECORDING_TOPIC])
        self._camera_topic = camera_topic
        self.camera = QLineEdit(camera_topic)
        self.camera.editingFinished.connect(self._use_camera)
        self.watch = WatchWindow()
        self.watch.view.show_notice("No robot found")
        self.said = text_label()
        self.buttons = {press: button(title) for press, title in _TITLES.items()}
        self._call: Any = None
        self._called_s = -math.inf
        self.bar.addWidget(QLabel("Camera"))
        self.bar.addWidget(self.camera, 1)
        row = QHBoxLayout()
        for press, each in self.buttons.items():
            each.setEnabled(False)
            each.clicked.connect(partial(self._press, press))
            row.addWidget(each)
        row.addWidget(self.said, 1)
        self.column.addWidget(self.watch, 1)
        self.column.addLayout(row)

    def connect_robot(self, link: Link, robot: str) -> None:
        self.watch.feed = self._feed = RobotFeed(link.node, robot, self._camera_topic)
        self._clients = {
            press: link.node.create_client(Trigger, under(robot, press.service)) for press in Press
        }

    def disconnect_robot(self) -> None:
        super().disconnect_robot()
        self._call = None
        for each in self.buttons.values():
            each.setEnabled(False)

    def refresh(self) -> None:
        now_s = time.monotonic()
        self.watch.refresh()
        marks = self._feed.operator(now_s)
        is_open = bool(marks and marks.episode)
        fits = dict.fromkeys((Press.SAVE, Press.DISCARD), is_open)
        fits |= dict.fromkeys((Press.START, Press.KIND), not is_open)
        for press, each in self.buttons.items():
            reachable = bool(marks) and self._clients[press].service_is_ready()
            each.setEnabled(reachable and self._call is None and fits.get(press, True))
        if self._call and self._call.done():
            self.said.setText(self._call.result().message)
            self._call = None
        elif self._call and now_s - self._called_s > ANSWER_WITHIN_S:
            # Withdrawn and never repeated: a late or second erase would take good driving.
            self.said.setText("teleop did not answer: see the episode above before you try again")
            self.disconnect_robot()

    def settings(self) -> dict[str, str]:
        return super().settings() | {"camera_topic": self._camera_topic}

    def restore(self, settings: dict[str, str]) -> None:
        super().restore(settings)
        self.camera.setText(settings["camera_topic"])
        self._use_camera()

    def _press(self, press: Press, _checked: bool = False) -> None:
        if self._call is None:
            self._call = self._clients[press].call_async(Trigger.Request())
            self._called_s = time.monotonic()

    def _use_camera(self) -> None:
        try:
            wanted = check_topic(self.camera.text().strip())
        except UserError as error:
            self.said.setText(str(error))
            wanted = self._camera_topic
        self.camera.setText(wanted)
        if wanted != self._camera_topic:
            self._camera_topic = wanted
            self.disconnect_robot()
