"""Runs one window until it is closed, or a signal asks us to stop."""

import os
from collections.abc import Callable

from PyQt5.QtCore import Qt, QTimer
from PyQt5.QtWidgets import QApplication, QWidget

from boxpush_core.errors import UserError
from boxpush_ros.node.process import stop_requested


def application() -> QApplication:
    # Qt would abort, with a page of text about plugins.
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise UserError("there is no display for the window: run this on a desktop.")
    return QApplication(["boxpush"])


def run_window(window: QWidget, tick: Callable[[], None], period_s: float) -> None:
    stop = stop_requested()
    errors: list[Exception] = []

    def guarded_tick() -> None:
        try:
            tick()
        except Exception as error:  # PyQt aborts on an error in a slot, leaving files unclosed
            errors.append(error)
        if errors or stop.is_set():
            timer.stop()
            window.close()

    timer = QTimer(window)
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(guarded_tick)
    timer.start(round(1000 * period_s))
    window.resize(window.sizeHint())
    window.show()
    QApplication.exec()
    timer.stop()
    if errors:
        raise errors[0]
