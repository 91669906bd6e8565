"""Progress of long work, on stderr."""

import sys
import threading
from typing import Any

from tqdm import tqdm

# Its own lock is a named semaphore, which an interrupted worker would leak, with a warning.
tqdm.set_lock(threading.RLock())


def progress(what: str, total: float | None, unit: str) -> "tqdm[Any]":
    """A bar to `update` and close. A log file gets it less often than a terminal."""
    interval_s = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(desc=what, total=total, unit=f" {unit}", mininterval=interval_s, delay=0.5)
