"""The window of `boxpush monitor`: the three pages as tabs."""

from PyQt5.QtWidgets import QTabWidget

from boxpush_ros.fleet.client import EMERGENCY_STOP
from boxpush_rqt.monitor.fleet_page import FleetPage
from boxpush_rqt.monitor.policy_page import PolicyPage
from boxpush_rqt.monitor.recording_page import RecordingPage


class MonitorWindow(QTabWidget):
    def __init__(self, camera_topic: str) -> None:
        super().__init__()
        self.setWindowTitle("boxpush monitor")
        self.fleet, self.policy = FleetPage(camera_topic), PolicyPage()
        self.recording = RecordingPage(camera_topic)
        self._pages = self.fleet, self.policy, self.recording
        for page in self._pages:
            self.addTab(page, page.windowTitle())
        # Within reach on every tab. It then shows the one that says who confirmed.
        self.emergency_stop = self.fleet.button_for_all(EMERGENCY_STOP)
        self.emergency_stop.pressed.connect(lambda: self.setCurrentWidget(self.fleet))
        self.setCornerWidget(self.emergency_stop)

    def tick(self) -> None:
        for page in self._pages:
            page.tick()

    def shutdown(self) -> None:
        for page in self._pages:
            page.shutdown()
