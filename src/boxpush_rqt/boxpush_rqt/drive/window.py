"""The window of `boxpush drive`."""

from PyQt5.QtCore import QSize, Qt
from PyQt5.QtGui import QFocusEvent, QKeyEvent
from PyQt5.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from boxpush_rqt.drive.controls import Controls
from boxpush_rqt.drive.gamepad import Gamepad
from boxpush_rqt.drive.simulated_drive import SimulatedDrive
from boxpush_rqt.widgets.frame_view import FrameView
from boxpush_rqt.widgets.recording_panel import RecordingPanel, text_label
from boxpush_sim.world.top_view import locate
from boxpush_teleop.devices.keys import MARKS_HELP, PRESSES

SIDE_WIDTH = 300
NEW_SCENE_KEY = "n"
_ARROWS = {Qt.Key.Key_Up: "w", Qt.Key.Key_Down: "s", Qt.Key.Key_Left: "a", Qt.Key.Key_Right: "d"}
_LOST = "The robot fell into the hole.\nErase or discard that, or press N for a new scene."


def _name(event: QKeyEvent) -> str:
    """By key and not by text, which Shift would change between going down and coming up."""
    key = event.key()
    return _ARROWS.get(Qt.Key(key)) or (chr(key).lower() if key < 128 else "")


class DriveWindow(QWidget):
    def __init__(self, drive: SimulatedDrive, controls: Controls, gamepad: Gamepad) -> None:
        super().__init__()
        self.setWindowTitle("boxpush drive")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._drive, self._controls, self._gamepad = drive, controls, gamepad
        self._is_direct = drive.station.episodes.view == "direct"
        self.arena = FrameView(QSize(600, 600))
        self.camera = FrameView(QSize(SIDE_WIDTH, 225) if self._is_direct else QSize(640, 480))
        self.panel = RecordingPanel()
        self._said, self._pad = text_label(), text_label()
        keys = text_label(f"Arrows or W A S D drive, N new scene\n{MARKS_HELP}")

        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        if self._is_direct:
            column.addWidget(self.camera)
        column.addWidget(self.panel)
        column.addWidget(self._said)
        column.addStretch(1)
        column.addWidget(self._pad)
        column.addWidget(keys)
        row = QHBoxLayout(self)
        row.addWidget(self.arena if self._is_direct else self.camera, 1)
        row.addWidget(side)

    def tick(self) -> None:
        drive, now_s = self._drive, self._drive.now_s
        self.panel.show_status(drive.status())
        if report := self._gamepad.read():
            for press in self._controls.pad.report(*report, now_s, now_s):
                drive.press(press)
        else:
            self._controls.pad.unplugged()
        self._pad.setText("Pad connected" if report else "No pad: plug one in, or use the keys")
        drive.station.watch(now_s)
        intensity = drive.station.rumble.due(now_s)
        if intensity is not None:
            self._gamepad.rumble(intensity)
        drive.tick()
        self._show()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and not event.isAutoRepeat():
            key = _name(event)
            self._controls.held.add(key)
            if key in PRESSES:
                self._drive.press(PRESSES[key])
            elif key == NEW_SCENE_KEY:
                self._drive.new_scene()

    def keyReleaseEvent(self, event: QKeyEvent | None) -> None:
        if event and not event.isAutoRepeat():
            self._controls.held.discard(_name(event))

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        self._controls.held.clear()  # their going up will be told to another window

    def _show(self) -> None:
        simulation, episodes = self._drive.simulation, self._drive.station.episodes
        size = self.camera.sizeHint()
        self.camera.show_pixels(simulation.pixels(0, size.width(), size.height()))
        if simulation.lost[0]:
            self.camera.show_notice(_LOST)
        if self._is_direct:
            self.arena.ring = locate(simulation.arena, simulation.robot_poses[0, :2])
            self.arena.show_pixels(simulation.top_view(self.arena.sizeHint().width()))
        self.panel.show_episode(str(episodes), bool(episodes.episode))
        self._said.setText(self._drive.said)
