"""`boxpush evaluate` with the shipped `compact` model, from its start to its end."""

from pathlib import Path

from rows import SEED, Cost, Row
from rows.timing import time_command

ROBOTS, SECONDS = 40, 120


def measure(folder: Path) -> list[Row]:
    command = ["boxpush", "evaluate", "--runs", 1, "--seed", SEED, "--steady", "--seconds", SECONDS]
    tenth, whole = (
        time_command([*command, "--no-video", "--robots", robots], folder)
        for robots in (ROBOTS // 10, ROBOTS)
    )
    filmed = time_command([*command, "--robots", ROBOTS], folder)
    work, growth = (
        f"`evaluate --no-video`, one run of {ROBOTS} robots",
        whole.seconds / tenth.seconds,
    )
    return [
        Row(work, whole, "real time", Cost(SECONDS), 10, growth),
        Row("the same, with its video", filmed, "real time", Cost(SECONDS), 10),
    ]
