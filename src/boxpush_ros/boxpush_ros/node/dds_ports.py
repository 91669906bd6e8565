"""Keeps a restarted node from being deaf.

Fast DDS gives a new process the shared-memory port of one that was killed, under the same name
but in a new file. The survivors go on writing to the old file: for seconds, or for ever if the
reader died in mid message (github.com/eProsima/Fast-DDS/issues/5053).
"""

import contextlib
import fcntl
import os
import re
from pathlib import Path


def avoid_dead_ports() -> None:
    """Call before making a node. Locks such ports, so that Fast DDS takes the next free one."""
    ports: set[bytes] = set()
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with contextlib.suppress(OSError):  # Ended meanwhile, or another user's.
            ports.update(re.findall(rb"/dev/shm/fastrtps_port\d+\b", maps.read_bytes()))
    for port in ports:
        with contextlib.suppress(OSError), open(port + b"_el", "rb") as lock:  # noqa: PTH123
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Fails while its reader lives.
            os.dup(lock.fileno())  # Holds the lock until we end.
