"""What the Fleet page says about a robot, and about the score. No Qt here."""

from enum import Enum
from pathlib import PurePosixPath
from typing import NamedTuple

from boxpush_msgs.msg import PolicyStatus, Score

from boxpush_ros.fleet.client import Fleet
from boxpush_ros.fleet.orders import Sent
from boxpush_ros.fleet.vitals import Vitals, condition

COLUMNS = ("robot", "state", "model", "camera", "latency", "command", "health", "last order")


class Tone(Enum):
    """A cell's background."""

    PLAIN = ""
    GOOD = "#1b6e3c"
    NOTE = "#8a5a00"
    BAD = "#b3261e"


class Cell(NamedTuple):
    text: str = "-"
    tone: Tone = Tone.PLAIN
    detail: str = ""


_TONES = {
    "stopped": Tone.PLAIN,
    "driving": Tone.GOOD,
    **dict.fromkeys(("operator", "waiting", "stuck?"), Tone.NOTE),
    **dict.fromkeys(("silent", "emergency stop", "stuck"), Tone.BAD),
}


def model_name(status: PolicyStatus) -> str:
    return f"{status.model_sha256[:8]} {PurePosixPath(status.model).name}".strip()


def row(robot: str, fleet: Fleet, vitals: Vitals, sent: Sent | None, usual: str) -> list[Cell]:
    """`usual` is the hash of the model that most robots run."""
    state, status = fleet.state(robot), fleet.policy(robot)
    rate_hz, problems = vitals.camera_rate_hz(robot), vitals.problems(robot)
    model = latency = command = health = order = Cell()
    if status and status.model_sha256:
        tone = Tone.PLAIN if status.model_sha256 == usual else Tone.NOTE
        model = Cell(status.model_sha256[:8], tone, f"{status.model}\n{status.model_sha256}")
    if status and status.driving:
        latency = Cell(f"{1000 * status.latency_s:.1f} ms")
    if state:
        command = Cell(f"{state.linear:+.2f} m/s\n{state.angular:+.2f} rad/s")
    if problems is not None:
        health = Cell(problems[0], Tone.NOTE, "\n".join(problems)) if problems else Cell("ok")
    if sent:
        order = Cell(str(sent), Tone.BAD if sent.is_alarming else Tone.PLAIN)
    camera = Cell(f"{rate_hz} Hz") if rate_hz else Cell()
    word = condition(robot, fleet, vitals)
    reason = state.reason if state else "Its gate is not heard. It may still be driving."
    return [
        Cell(robot),
        Cell(word, _TONES[word], reason),
        model,
        camera,
        latency,
        command,
        health,
        order,
    ]


def score_text(score: Score | None) -> str:
    if score is None:
        return "No score: score_node is not running."
    count = (
        f"{score.delivered} of {score.boxes} boxes in {score.seconds:.0f} s, "
        f"{score.boxes_per_minute:.1f} a minute"
    )
    return f"{count}. Not counting now: {score.problem}" if score.problem else count
