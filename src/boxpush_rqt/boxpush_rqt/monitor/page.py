"""What the pages share. They use no thread: their host calls `tick` from a timer."""

import math
import time
from collections.abc import Sequence

from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import QComboBox, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from boxpush_ros.fleet.client import Fleet
from boxpush_ros.names import natural_order
from boxpush_ros.node.link import Link

TICK_S = 0.04
SEARCH_S = 1.0


def is_shown(widget: QWidget) -> bool:
    """By region, since a dock behind another's tab counts as visible."""
    window = widget.window()
    return not (widget.visibleRegion().isEmpty() or (window and window.isMinimized()))


def button(text: str) -> QPushButton:
    """It takes no focus, so that a stray space bar presses nothing."""
    made = QPushButton(text)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


class Every:
    def __init__(self, period_s: float) -> None:
        self._period_s = period_s
        self._last_s = -math.inf

    def is_due(self) -> bool:
        now_s = time.monotonic()
        due = now_s - self._last_s >= self._period_s
        if due:
            self._last_s = now_s
        return due


class Page(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName(f"boxpush_{title.lower()}")
        self.setWindowTitle(title)

    def tick(self) -> None:
        raise NotImplementedError

    def shutdown(self) -> None:
        raise NotImplementedError

    def settings(self) -> dict[str, str]:
        """What rqt keeps between runs."""
        raise NotImplementedError

    def restore(self, settings: dict[str, str]) -> None:
        raise NotImplementedError


class RobotPage(Page):
    """A page about one robot, which it listens to only while it is shown."""

    def __init__(self, title: str, signs: Sequence[str]) -> None:
        """It offers the robots that publish any of the topics `signs`."""
        super().__init__(title)
        self.robots = QComboBox()
        self.robots.setSizeAdjustPolicy(QComboBox.AdjustToContents)
        self.robots.currentTextChanged.connect(self.disconnect_robot)
        self.bar = QHBoxLayout()
        self.bar.addWidget(QLabel("Robot"))
        self.bar.addWidget(self.robots)
        self.column = QVBoxLayout(self)
        self.column.addLayout(self.bar)
        self._signs = signs
        self._search, self._finder = Every(SEARCH_S), Link("monitor")
        self._link: Link | None = None

    def choose(self, robot: str) -> None:
        self._offer([robot])
        self.robots.setCurrentText(robot)

    def tick(self) -> None:
        if not is_shown(self):
            self.disconnect_robot()
            return
        if self._search.is_due():
            self._offer(Fleet(self._finder.node).robots(self._signs))
        if self._link is None and self.robots.currentText():
            self._link = Link("monitor")
            self.connect_robot(self._link, self.robots.currentText())
        if self._link:
            self._link.drain()
            self.refresh()

    def connect_robot(self, link: Link, robot: str) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def disconnect_robot(self) -> None:
        if self._link:
            self._link.close()
            self._link = None

    def shutdown(self) -> None:
        self.disconnect_robot()
        self._finder.close()

    def settings(self) -> dict[str, str]:
        return {"robot": self.robots.currentText()}

    def restore(self, settings: dict[str, str]) -> None:
        if settings["robot"]:
            self.choose(settings["robot"])

    def _offer(self, robots: Sequence[str]) -> None:
        """Only ever adds, so that the page never changes robot under a person's hand."""
        offered = [self.robots.itemText(index) for index in range(self.robots.count())]
        for robot in robots:
            if robot not in offered:
                offered = sorted([*offered, robot], key=natural_order)
                self.robots.insertItem(offered.index(robot), robot)
