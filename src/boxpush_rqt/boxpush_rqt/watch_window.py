"""A live robot's onboard stream, with the state of its recording."""

import time
from typing import Any

from PyQt5.QtCore import QSize
from PyQt5.QtWidgets import QHBoxLayout, QWidget

from boxpush_policy.frames import BadFrame, size_of, to_input
from boxpush_rqt.robot_feed import RobotFeed
from boxpush_rqt.widgets.frame_view import FrameView
from boxpush_rqt.widgets.recording_panel import RecordingPanel
from boxpush_teleop.health import STALLED_AFTER_S
from boxpush_teleop.marker import describe


class WatchWindow(QWidget):
    def __init__(self, feed: RobotFeed) -> None:
        super().__init__()
        self.setWindowTitle(f"boxpush watch: {feed.topic}")
        self.view = FrameView(QSize(640, 480))
        self.panel = RecordingPanel()
        self.frames_shown = 0
        self._feed = feed
        self._shown: Any = None
        self.panel.setFixedWidth(300)
        layout = QHBoxLayout(self)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.panel)

    def refresh(self) -> None:
        now_s = time.monotonic()
        heard_s, frame = self._feed.frame
        if now_s - heard_s > STALLED_AFTER_S:
            self.view.show_notice(f"No frames on {self._feed.topic}")
        elif frame is not self._shown:
            self._show(frame)
        self.panel.show_status(self._feed.status.get(now_s))
        if marks := self._feed.operator(now_s):
            text = describe(marks.episode, marks.kind, marks.view)
            self.panel.show_episode(text, bool(marks.episode))
        else:
            self.panel.show_episode("no operator", False)

    def _show(self, frame: Any) -> None:
        self._shown = frame
        try:
            self.view.show_pixels(to_input(frame, *size_of(frame)))
            self.frames_shown += 1
        except BadFrame as error:
            self.view.show_notice(str(error))
