"""The monitor's pages as rqt plugins. plugin.xml names them."""

from collections.abc import Callable
from typing import Any

import rclpy
from PyQt5.QtCore import QTimer
from rqt_gui_py.plugin import Plugin

from boxpush_rqt.monitor.fleet_page import FleetPage
from boxpush_rqt.monitor.page import TICK_S, Page
from boxpush_rqt.monitor.policy_page import PolicyPage
from boxpush_rqt.monitor.recording_page import RecordingPage


class _PagePlugin(Plugin):
    """It leaves rqt's shared node alone, where a stop would queue with other plugins' messages."""

    make_page: Callable[[], Page]

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.page = page = self.make_page()
        self.setObjectName(f"{page.objectName()}_plugin")
        if context.serial_number() > 1:
            page.setWindowTitle(f"{page.windowTitle()} ({context.serial_number()})")
        context.add_widget(page)
        self._timer = QTimer(page)
        self._timer.timeout.connect(self._tick)
        self._timer.start(round(1000 * TICK_S))

    def _tick(self) -> None:
        try:
            self.page.tick()
        except Exception:
            if rclpy.ok():  # Ctrl-C shuts ROS at any moment, and rqt's window only after it.
                raise

    def shutdown_plugin(self) -> None:
        self._timer.stop()
        if rclpy.ok():
            self.page.shutdown()

    def save_settings(self, _: Any, instance_settings: Any) -> None:
        for key, value in self.page.settings().items():
            instance_settings.set_value(key, value)

    def restore_settings(self, _: Any, instance_settings: Any) -> None:
        defaults = self.page.settings().items()
        self.page.restore({key: instance_settings.value(key, value) for key, value in defaults})


class FleetPlugin(_PagePlugin):
    make_page = FleetPage


class PolicyPlugin(_PagePlugin):
    make_page = PolicyPage


class RecordingPlugin(_PagePlugin):
    make_page = RecordingPage
