"""The health of the robot's computer, from the kernel's files."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

HOT_C = 80.0  # A Raspberry Pi slows down from here on.


class Level(IntEnum):
    """As in diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2


class Finding(NamedTuple):
    name: str
    level: Level
    text: str


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def board_findings(classes: Path = Path("/sys/class")) -> list[Finding]:
    return [_power(classes), _temperature(classes)]


def _power(classes: Path) -> Finding:
    sensors = [path for path in classes.glob("hwmon/*") if _read(path / "name") == "rpi_volt"]
    if not sensors:
        return Finding("power", Level.OK, "no undervoltage sensor")
    if _read(sensors[0] / "in0_lcrit_alarm") == "1":
        return Finding("power", Level.ERROR, "undervoltage: charge or replace the battery.")
    return Finding("power", Level.OK, "no undervoltage")


def _temperature(classes: Path) -> Finding:
    millidegrees = _read(classes / "thermal/thermal_zone0/temp")
    if not millidegrees:
        return Finding("temperature", Level.OK, "no sensor")
    degrees_c = int(millidegrees) / 1000
    if degrees_c >= HOT_C:
        return Finding("temperature", Level.WARN, f"{degrees_c:.0f} °C, so the CPU slows: cool it.")
    return Finding("temperature", Level.OK, f"{degrees_c:.0f} °C")
