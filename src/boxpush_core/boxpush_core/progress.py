"""Progress of long work, on stderr."""

import sys
from typing import Any

from tqdm import tqdm


def progress(what: str, total: float | None, unit: str) -> "tqdm[Any]":
    """A bar to `update` and close. A log file gets it less often than a terminal."""
    interval_s = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(desc=what, total=total, unit=f" {unit}", mininterval=interval_s, delay=0.5)
