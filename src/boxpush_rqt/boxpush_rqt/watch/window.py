"""A live robot's onboard stream, with the state of its recording."""

import time
from typing import Any

from PyQt5.QtCore import QSize
from PyQt5.QtWidgets import QHBoxLayout, QWidget

from boxpush_rqt.watch.robot_feed import RobotFeed
from boxpush_rqt.widgets.frame_view import FrameView
from boxpush_rqt.widgets.recording_panel import RecordingPanel
from boxpush_teleop.operating.episodes import describe
from boxpush_teleop.recording.health import STALLED_AFTER_S


class WatchWindow(QWidget):
    def __init__(self, feed: RobotFeed | None = None) -> None:
        super().__init__()
        self.view = FrameView(QSize(640, 480))
        self.panel = RecordingPanel()
        self.frames_shown = 0
        self.feed = feed
        self._shown: Any = None
        self.panel.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 38))
        layout = QHBoxLayout(self)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.panel)

    def refresh(self) -> None:
        if self.feed is None:
            return
        now_s = time.monotonic()
        heard_s, frame = self.feed.frame
        if now_s - heard_s > STALLED_AFTER_S:
            self.view.show_notice(f"No frames on {self.feed.topic}")
        elif frame is not self._shown:
            self._shown = frame
            self.frames_shown += self.view.show_frame(frame, self.feed.upside_down)
        status, gate = self.feed.status.get(now_s), self.feed.gate
        self.panel.show_status(status._replace(problems=[*gate.problems(now_s), *status.problems]))
        self.panel.top_speed.setText(gate.top_speed)
        if marks := self.feed.operator(now_s):
            text = describe(marks.episode, marks.kind, marks.view)
            self.panel.show_episode(text, bool(marks.episode))
        else:
            self.panel.show_episode("no operator", False)
