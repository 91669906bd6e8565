"""How a process that moves a robot learns that it must stop."""

import ctypes
import os
import signal
import threading

from boxpush_ros import FIRST_PARENT

_PR_SET_PDEATHSIG = 1


def stop_requested() -> threading.Event:
    """An event that SIGINT, SIGTERM, SIGHUP and the parent's death all set.

    Use it with rclpy's own handlers off: they shut the context before a last zero can be sent.
    """
    event = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: event.set())
    # A terminated `ros2 launch` would otherwise leave its nodes driving.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != FIRST_PARENT:  # It died while we were still importing.
        event.set()
    return event
