"""`./run demo`, after the set-up."""

from pathlib import Path

from boxpush_core.cli import parse
from rows import ROOT, SEED, Cost, Row
from rows.timing import time_command

LIMIT_S = 240


def measure(folder: Path) -> list[Row]:
    command = [ROOT / "run", "demo", "--seed", SEED]
    whole = time_command(command, folder)
    tenth = time_command([*command, "--samples", parse(["demo"])[1].samples // 10], folder)
    return [
        Row("`./run demo`", whole, "a time limit", Cost(LIMIT_S), 1, whole.seconds / tenth.seconds)
    ]
