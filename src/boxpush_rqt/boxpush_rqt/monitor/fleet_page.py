"""Every robot found, the buttons that start and stop them, and the score."""

import os
from collections import Counter

from boxpush_msgs.msg import Score
from PyQt5.QtCore import pyqtBoundSignal
from PyQt5.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from boxpush_ros.fleet.client import EMERGENCY_STOP
from boxpush_ros.fleet.orders import SERVICES, Orders
from boxpush_ros.fleet.vitals import STUCK, Vitals, cannot_drive, condition
from boxpush_ros.names import under
from boxpush_ros.node.link import Link
from boxpush_ros.robot.topics import INPUT_TOPIC
from boxpush_rqt.monitor.fleet_rows import Tone, row, score_text
from boxpush_rqt.monitor.fleet_table import FleetTable
from boxpush_rqt.monitor.page import SEARCH_S, Every, Page, button, is_shown
from boxpush_rqt.monitor.thumbnails import Thumbnails
from boxpush_rqt.widgets.recording_panel import text_label
from boxpush_teleop.recording.recorder import CAMERA_TOPIC

REFRESH_S = 0.2
SCORE_TOPIC = "/score"
_RED = f"background: {Tone.BAD.value}; color: white; font-weight: bold; padding: 6px"


class FleetPage(Page):
    def __init__(self, camera_topic: str = CAMERA_TOPIC) -> None:
        super().__init__("Fleet")
        self._camera_topic = camera_topic
        self.orders, self._health = Orders(), Link("monitor")
        self._fleet, self._vitals = self.orders.fleet, Vitals(self._health.node)
        self._thumbnails = Thumbnails()
        self._search, self._refresh = Every(SEARCH_S), Every(REFRESH_S)
        self.table = FleetTable()
        self.summary, self.score = text_label(), text_label(style="font-weight: bold")
        self.alarm = text_label(style=_RED)
        self.alarm.hide()
        self.pictures = QCheckBox("Thumbnails")
        self.pictures.toggled.connect(self.table.make_room)
        self.pictures.setChecked(True)
        self.forget = button("Forget silent robots")
        self.forget.clicked.connect(self._forget_silent)
        self.for_all = {service: self.button_for_all(service) for service in SERVICES}
        self.for_chosen = {service: self._button_for_chosen(service) for service in SERVICES}
        self.table.itemSelectionChanged.connect(self._enable_buttons)
        self._enable_buttons()
        self._lay_out()

    def button_for_all(self, service: str) -> QPushButton:
        made = button(f"{_title(service)} all")
        if service == EMERGENCY_STOP:
            made.setStyleSheet(_RED)
        _signal(made, service).connect(lambda: self.orders.give_all(service))
        return made

    def tick(self) -> None:
        self.orders.advance()
        if self._search.is_due():
            # Only a person removes one: a robot that has gone silent may still be driving.
            for robot in self._fleet.robots():
                if robot not in self.table.robots:
                    self.orders.meet(robot)
                    self.table.add(robot)
        if self._refresh.is_due():
            self._health.drain()
            self._show_robots()
            self._show_pictures()
            self.score.setText(score_text(self._fleet.latest(SCORE_TOPIC, Score)))

    def shutdown(self) -> None:
        for part in (self.orders, self._thumbnails, self._health):
            part.close()

    def settings(self) -> dict[str, str]:
        return {"thumbnails": "on" if self.pictures.isChecked() else "off"}

    def restore(self, settings: dict[str, str]) -> None:
        self.pictures.setChecked(settings["thumbnails"] == "on")

    def _button_for_chosen(self, service: str) -> QPushButton:
        made = button(_title(service))
        _signal(made, service).connect(lambda: self.orders.give(service, self.table.chosen()))
        return made

    def _enable_buttons(self) -> None:
        for each in self.for_chosen.values():
            each.setEnabled(bool(self.table.chosen()))

    def _forget_silent(self) -> None:
        for robot in [robot for robot in self.table.robots if not self._fleet.state(robot)]:
            self.orders.forget(robot)
            self.table.remove(robot)

    def _lay_out(self) -> None:
        grid = QGridLayout()
        lines = {"Every robot": self.for_all, "Selected": self.for_chosen}
        for line, (title, buttons) in enumerate(lines.items()):
            grid.addWidget(QLabel(title), line, 0)
            for column, service in enumerate(("start", "stop", "release", EMERGENCY_STOP), 1):
                grid.addWidget(buttons[service], line, column)
        grid.setColumnStretch(4, 1)
        grid.addWidget(self.summary, 2, 0, 1, 5)
        grid.addWidget(self.score, 3, 0, 1, 5)
        column_of_all = QVBoxLayout(self)
        column_of_all.addLayout(grid)
        # The alarm comes below the buttons, which must not move when it appears.
        column_of_all.addWidget(self.alarm)
        column_of_all.addWidget(self.table)
        foot = QHBoxLayout()
        foot.addWidget(self.pictures, 1)
        foot.addWidget(self.forget)
        column_of_all.addLayout(foot)

    def _show_robots(self) -> None:
        fleet, robots, last = self._fleet, self.table.robots, self.orders.last
        statuses = filter(None, map(fleet.policy, robots))
        models = Counter(status.model_sha256 for status in statuses if status.model_sha256)
        usual = max(models, key=models.__getitem__, default="")
        for robot in robots:
            self.table.show_cells(robot, row(robot, fleet, self._vitals, last.get(robot), usual))
        words = {robot: condition(robot, fleet, self._vitals) for robot in robots}
        states = Counter(words.values())
        counts = ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        self.summary.setText(
            (counts + (f"; {len(models)} different models" if len(models) > 1 else ""))
            or f"No robot found in ROS domain {domain}: is onboard.launch.py running?"
        )
        unsure = [robot for robot in self.orders.unconfirmed_stops() if last[robot].is_alarming]
        stuck = [robot for robot, word in words.items() if word in STUCK]
        unfit = [robot for robot in robots if cannot_drive(robot, fleet, self._vitals)]
        alarms = {"Did not confirm the stop": unsure, "Stuck": stuck, "Cannot drive": unfit}
        lines = [f"{what}: {' '.join(names)}" for what, names in alarms.items() if names]
        self.alarm.setText("\n".join(lines))
        self.forget.setEnabled("silent" in states)
        self.alarm.setVisible(bool(lines))

    def _show_pictures(self) -> None:
        wanted = self.pictures.isChecked() and is_shown(self.table)
        # A policy's input is a fraction of the camera's stream, in size and in rate.
        topics = {
            robot: under(robot, INPUT_TOPIC if self._fleet.policy(robot) else self._camera_topic)
            for robot in (self.table.on_screen() if wanted else [])
            if self._fleet.state(robot)
        }
        self.table.show_pictures(self._thumbnails.take(topics))


def _title(service: str) -> str:
    return service.replace("_", " ").capitalize()


def _signal(made: QPushButton, service: str) -> pyqtBoundSignal:
    """An emergency stop goes as the button goes down, and even if the mouse then slips off."""
    return made.pressed if service == EMERGENCY_STOP else made.clicked
