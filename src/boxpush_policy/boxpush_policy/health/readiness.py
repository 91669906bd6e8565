"""Judges whether a robot is ready, from what was seen of it."""

import itertools
import os
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.errors import UserError
from boxpush_policy import frames
from boxpush_policy.driving.pilot import load_for_driving
from boxpush_policy.driving.timing import TIMEOUT_S
from boxpush_policy.health import fitness
from boxpush_policy.health.board import Finding, Level, board_findings
from boxpush_policy.health.camera_controls import Readings, control_findings
from boxpush_policy.onboard.robot import Robot
from boxpush_policy.policy import Policy
from boxpush_ros.robot.wire import Frame

_TIMED_STEPS = 9
_LAUNCH = "start onboard.launch.py in this namespace."


@dataclass
class Seen:
    camera_topic: str = ""
    other_cameras: list[str] = field(default_factory=list)
    arrivals_s: list[float] = field(default_factory=list)
    frame: Frame | None = None  # The newest.
    camera_problem: str = ""
    is_repeating: bool = False  # The camera, one picture.
    controls: Readings = field(default_factory=Readings)
    base_problem: str = ""
    rival_problem: str = ""
    commanders: list[str] = field(default_factory=list)  # Nodes that publish cmd_vel.
    gate: Any = None  # The newest GateState.
    policy: Any = None  # The newest PolicyStatus.


def judge(robot: Robot, seen: Seen, model: Path | None) -> list[Finding]:
    """`model` is the file to try; by default the one that the robot's policy node runs."""
    findings = [*_devices(robot), *board_findings(), _base(seen), _gate(seen), _watchdog(seen)]
    findings += control_findings(robot.camera, seen.controls)
    if seen.policy:
        level = Level.OK if seen.policy.driving else Level.ERROR
        findings.append(Finding("policy", level, seen.policy.reason or "answers the camera"))
    elif seen.gate:
        findings.append(Finding("policy", Level.WARN, "not running: only an operator can drive."))
    path = model or (seen.policy and seen.policy.model)
    if not path:
        return [*findings, _camera(robot, seen, CONTROL_RATE_HZ)]
    try:
        # A policy node that runs has judged that already, by the robot file of its launch.
        policy = load_for_driving(path, robot.upside_down if model else False)
    except UserError as error:
        return [
            *findings,
            _camera(robot, seen, CONTROL_RATE_HZ),
            Finding("model", Level.ERROR, str(error)),
        ]
    camera = _camera(robot, seen, policy.info.rate_hz)
    fit = []
    if seen.frame and camera.level is not Level.ERROR:
        size = frames.size_of(seen.frame.image)
        fit = [fitness.camera_fit(policy.info, size), _latency(policy, seen.frame)]
    findings += [camera, _model(robot, seen, policy, path), *fit]
    return findings


def _devices(robot: Robot) -> list[Finding]:
    findings = []
    for device, fix in robot.devices.items():
        if not os.access(device, os.W_OK):
            state = "may not be written" if Path(device).exists() else "is missing"
            findings.append(Finding("device", Level.ERROR, f"{device} {state}: {fix}."))
    if robot.devices and not findings:
        return [Finding("device", Level.OK, ", ".join(robot.devices))]
    return findings


def _base(seen: Seen) -> Finding:
    if seen.base_problem:
        return Finding("base", Level.ERROR, f"{seen.base_problem} {seen.rival_problem}".strip())
    if seen.rival_problem:
        return Finding("base", Level.WARN, seen.rival_problem)
    return Finding("base", Level.OK, "listens to cmd_vel")


def _gate(seen: Seen) -> Finding:
    if not seen.gate:
        return Finding("gate", Level.ERROR, f"not running: {_LAUNCH}")
    level = Level.ERROR if seen.gate.emergency_stopped else Level.OK
    return Finding("gate", level, seen.gate.reason)


def _watchdog(seen: Seen) -> Finding:
    if "watchdog" not in seen.commanders:
        return Finding("watchdog", Level.ERROR, f"not running: {_LAUNCH}")
    return Finding("watchdog", Level.OK, "running")


def _camera(robot: Robot, seen: Seen, needed_hz: float) -> Finding:
    times_s = seen.arrivals_s
    if seen.camera_problem:
        return Finding("camera", Level.ERROR, seen.camera_problem)
    if not seen.frame or len(times_s) < 2:
        others = ", ".join(seen.other_cameras)
        fix = f"choose one of {others} with --camera-topic" if others else "start the camera"
        count = "one frame only" if times_s else "no frames"
        return Finding("camera", Level.ERROR, f"{count} on {seen.camera_topic}: {fix}.")
    image = seen.frame.image
    width, height = frames.size_of(image)
    rate_hz = (len(times_s) - 1) / (times_s[-1] - times_s[0])
    encoding = getattr(image, "encoding", "compressed")
    text = f"{width}x{height} {encoding} at {rate_hz:.1f} Hz on {seen.camera_topic}"
    intervals_s = [after - before for before, after in itertools.pairwise(times_s)]
    if problem := fitness.pace_problem(intervals_s, needed_hz):
        return Finding("camera", Level.ERROR, f"{text}: {problem}")
    if seen.is_repeating and robot.camera:
        return Finding("camera", Level.ERROR, f"{text}: {fitness.REPEATING}")
    if seen.is_repeating:
        fix = "unless it is simulated, it is frozen, so restart its driver"
        return Finding("camera", Level.WARN, f"{text}, always the same picture: {fix}.")
    if max(intervals_s) > TIMEOUT_S:
        return Finding("camera", Level.WARN, f"{text}, with gaps in which the robot would stop.")
    if encoding.startswith("mono"):
        return Finding("camera", Level.WARN, f"{text}: set it to colour, which the task needs.")
    return Finding("camera", Level.OK, text)


def _model(robot: Robot, seen: Seen, policy: Policy, path: Path | str) -> Finding:
    text = f"{path} ({policy.sha256[:12]})"
    if policy.gave_nan:
        return Finding("model", Level.ERROR, f"{text}: {fitness.NAN}")
    if seen.policy and seen.policy.model_sha256 != policy.sha256:
        running = seen.policy.model_sha256[:12]
        return Finding("model", Level.WARN, f"{text} is not the one that runs ({running}).")
    taught = policy.info.limits
    # The margin: limits that went through float32 may have grown a little.
    if max(taught.linear / robot.max_linear, taught.angular / robot.max_angular) > 1.01:
        speeds = f"{taught.linear:.2f} m/s and {taught.angular:.2f} rad/s"
        fix = "it will be slowed, unless the robot's file allows as much"
        return Finding("model", Level.WARN, f"{text} was taught at up to {speeds}: {fix}.")
    return Finding("model", Level.OK, text)


def _latency(policy: Policy, frame: Frame) -> Finding:
    durations_s = []
    for _ in range(_TIMED_STEPS):
        began_s = time.perf_counter()
        policy.step(frame.image)
        durations_s.append(time.perf_counter() - began_s)
    latency_s = statistics.median(durations_s)
    text = f"{1000 * latency_s:.2f} ms from frame to command"
    if problem := fitness.latency_problem(latency_s, policy.info.rate_hz):
        return Finding("latency", Level.ERROR, f"{text}: {problem}")
    return Finding("latency", Level.OK, text)
