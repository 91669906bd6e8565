import pytest
from PyQt5.QtCore import Qt
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import QApplication

from boxpush_rqt.monitor.fleet_rows import COLUMNS
from boxpush_rqt.monitor.window import MonitorWindow
from boxpush_teleop.recording.recorder import CAMERA_TOPIC
from live_fleet import ros
from ros_harness import wait_for
from tiny_model import tiny_model

__all__ = ["ros"]


class Person:
    """Sits at `boxpush monitor`."""

    def __init__(self):
        self.window = MonitorWindow(CAMERA_TOPIC)
        self.window.show()
        self.fleet = self.window.fleet

    def wait(self, condition):
        def look():
            self.window.tick()
            QApplication.processEvents()
            return condition()

        return wait_for(look)

    def click(self, button):
        self.wait(button.isEnabled)
        QTest.mouseClick(button, Qt.LeftButton)

    def leave(self):
        if self.window:
            self.window.shutdown()
            self.window.close()
            self.window = None

    def column(self, name):
        table = self.fleet.table
        return [table.item(row, COLUMNS.index(name)).text() for row in range(table.rowCount())]

    def sees(self, name, texts):
        self.wait(lambda: self.column(name) == texts)


@pytest.fixture
def person(ros):
    made = Person()
    yield made
    made.leave()


@pytest.fixture
def model(tmp_path):
    return tiny_model(tmp_path / "policy.tflite")
