"""False and true stops for a bad picture: ./run exec python benchmarks/blindness.py [TUB ...]

Each TUB is the folder of a Donkeycar drive, with its catalogs and images. It takes minutes.
"""

import argparse
import contextlib
import json
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.camera.sight import Sight
from boxpush_core.cli.tables import table
from boxpush_core.command import CONTROL_RATE_HZ, STOP, Command
from boxpush_core.images import BadFrame, CompressedImage, Pixels, RawImage
from boxpush_eval.simulated.scenario import Scenario
from boxpush_policy.driving.timing import STUCK_ALARM_S, STUCK_STOP_S
from boxpush_policy.frames import to_input
from boxpush_policy.policy import Policy
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.conditions import CONDITIONS

STEP_S = 1 / CONTROL_RATE_HZ
MOVED_M, MOVED_RAD = 0.05, 0.25  # An alarm is false if the robot went further meanwhile.
FAULT_S = 6.0
RANDOM = np.random.default_rng(0)
GRAIN = RANDOM.normal(0, 1, (64, 72, 96, 3)).astype(np.float32)
VIGNETTE = 1 - np.add.outer(np.linspace(-0.5, 0.5, 72) ** 2, np.linspace(-0.5, 0.5, 96) ** 2)

Camera = Callable[[Pixels], Pixels]  # From the true picture to the one that is sent.


def grainy(levels: object, sigma: float) -> Pixels:
    grain = np.roll(GRAIN[RANDOM.integers(len(GRAIN))], RANDOM.integers(96), axis=1)
    return np.clip(sigma * grain + levels, 0, 255).astype(np.uint8)


def rough(gain: float) -> Camera:
    """Sensor noise, and lamps that flicker: by 6% a frame, with bands of 1.5%."""

    def camera(pixels: Pixels) -> Pixels:
        bands = 1 + 0.015 * np.sin(np.arange(72) / 8 + RANDOM.uniform(0, 7))
        light = (gain * RANDOM.uniform(0.94, 1.06) * bands).astype(np.float32)
        return grainy(pixels * light[:, None, None], 3 * gain**0.5)

    return camera


def hung(buffers: int) -> Camera:
    """Fills its buffers once more, and then sends them in turn."""
    kept: deque[Pixels] = deque()

    def camera(pixels: Pixels) -> Pixels:
        kept.append(pixels if len(kept) < buffers else kept.popleft())
        return kept[-1]

    return camera


SOUND: dict[str, Camera] = {"noise-free": lambda pixels: pixels, "rough": rough(1)}
BLANK: dict[str, Camera] = {
    "black": lambda _: grainy(0, 0),
    "white": lambda _: grainy(255, 2),
    "covered": lambda _: grainy(20, 8),
    "a finger's glow": lambda _: grainy(VIGNETTE[..., None] * (210, 30, 20), 3),
    "green buffer": lambda _: grainy((0, 135, 0), 0),
    "grey buffer": lambda _: grainy(128, 0),
    "noise": lambda _: grainy(128, 60),
}


class Robot:
    """Stops for a blind picture, as the policy node does. It only notes that it is stuck."""

    def __init__(self, steer: Callable[[Pixels], Command], camera: Camera, judged: bool) -> None:
        self.steer, self.camera, self.judged = steer, camera, judged
        self.sight, self.sent = Sight(), STOP
        self.poses: list[np.ndarray] = []
        self.blind: list[bool] = []
        self.unmoved_s: list[float] = []

    def command(self, simulation: Simulation, number: int) -> Command:
        if simulation.lost[number]:
            return STOP
        pixels = self.camera(simulation.pixels(number))
        self.blind.append(bool(self.sight.look(pixels, simulation.time_s, self.sent)))
        self.unmoved_s.append(self.sight.unmoved_s)
        self.poses.append(simulation.robot_poses[number].copy())
        self.sent = STOP if self.blind[-1] and self.judged else self.steer(pixels)
        return self.sent

    def alarms(self, limit_s: float) -> list[bool]:
        """For each time that `unmoved_s` passed the limit, whether the robot had moved."""
        poses, false = np.array(self.poses), []
        poses[:, 2] = np.unwrap(poses[:, 2])
        for step in onsets(np.array(self.unmoved_s) >= limit_s):
            way = poses[step - round(limit_s / STEP_S) : step] - poses[step]
            false.append(np.hypot(*way.T[:2]).max() > MOVED_M or abs(way.T[2]).max() > MOVED_RAD)
        return false


def onsets(flags: object) -> np.ndarray:
    return np.flatnonzero(np.diff(np.asarray(flags, int), prepend=0) > 0)


def fleet(job: Scenario, camera: Camera, judged: bool = True) -> tuple[Simulation, list[Robot]]:
    simulation, policy = job.simulation(), Policy.load(job.model)
    driver, _ = job.make_driver()

    def steering(number: int) -> Callable[[Pixels], Command]:
        if job.driver != "model":
            return lambda _: driver.command(simulation, number)
        fork = policy.fork()
        return lambda pixels: fork.step(RawImage.from_rgb(pixels))

    return simulation, [Robot(steering(number), camera, judged) for number in range(job.robots)]


def drive(simulation: Simulation, robots: list[Robot], seconds: float, held: int = 0) -> None:
    """The first `held` robots do not move, whatever they are told."""
    for _ in range(round(seconds / STEP_S)):
        commands = [robot.command(simulation, number) for number, robot in enumerate(robots)]
        simulation.step([STOP] * held + commands[held:])


def false_stops(seed: int) -> str:
    usual = [
        Scenario(10, seed + n, steady=True, conditions=name) for n, name in enumerate(CONDITIONS)
    ]
    colour = Path("base-colour")
    sorting = [Scenario(6, seed + n, model=colour, task="colour", steady=True) for n in range(3)]
    crowd = [Scenario(40, seed, steady=True)]
    blundering = [Scenario(10, seed + n, driver="random", steady=True) for n in range(3)]
    cases = [
        (f"{name}, {kind}", jobs, camera, seconds)
        for name, jobs, seconds in [
            ("10 robots, all conditions", usual, 260),
            ("40 robots", crowd, 90),
            ("colour task", sorting, 100),
            ("random commands", blundering, 60),
        ]
        for kind, camera in SOUND.items()
    ]
    cases.append(("10 robots, rough, a fifth of the light", usual[:3], rough(0.2), 60))
    rows = []
    for name, jobs, camera, seconds in cases:
        counts: Counter[str] = Counter()
        for job in jobs:
            simulation, robots = fleet(job, camera)
            drive(simulation, robots, seconds)
            for robot in robots:
                counts.update(steps=len(robot.blind), blind=len(onsets(robot.blind)))
                counts.update(f"alarm {false}" for false in robot.alarms(STUCK_ALARM_S))
                counts.update(f"stop {false}" for false in robot.alarms(STUCK_STOP_S))
        stuck = [
            f"{counts[f'{kind} True']} of {counts[f'{kind} True'] + counts[f'{kind} False']}"
            for kind in ("alarm", "stop")
        ]
        rows.append((name, f"{counts['steps'] * STEP_S / 3600:.1f}", counts["blind"], *stuck))
    heads = ["", "robot-hours", "blind stops", "false stuck alarms", "false stuck stops"]
    return table(heads, rows)


def faults(seed: int) -> str:
    rows = []
    buffers = {"frozen": 1, "three buffers in turn": 3, "frozen, not judged": 1}
    for name in [*BLANK, *buffers]:
        judged = "not judged" not in name
        delays_s, lost = [], 0
        for job in (Scenario(10, seed), Scenario(10, seed + 1)):
            simulation, robots = fleet(job, SOUND["noise-free"], judged)
            drive(simulation, robots, FAULT_S)
            for robot in robots:
                robot.camera, robot.blind = BLANK.get(name) or hung(buffers[name]), []
            drive(simulation, robots, 30)
            lost += simulation.lost.sum()
            # From the last sound frame to the one after which the robot stays stopped.
            delays_s += [STEP_S * (1 + len(np.trim_zeros(~np.array(r.blind), "b"))) for r in robots]
        rows.append((name, f"{max(delays_s):.1f}" if judged else "", lost))
    return table(["fault", "longest time to the stop (s)", "lost of 20 in 30 s"], rows)


def held_fast(seed: int) -> str:
    rows = []
    for size, count, runs in (10, 2, 10), (40, 10, 2):
        held = []
        for run in range(runs):
            simulation, robots = fleet(Scenario(size, seed + run, steady=True), SOUND["rough"])
            drive(simulation, robots, 90, held=count)
            held += robots[:count]
        for what, limit_s in ("alarm", STUCK_ALARM_S), ("stop", STUCK_STOP_S):
            found = [onsets(np.array(robot.unmoved_s) >= limit_s) for robot in held]
            times_s = [STEP_S * steps[0] for steps in found if steps.size]
            spread = [f"{time_s:.1f}" for time_s in np.percentile(times_s or [np.nan], [50, 100])]
            rows.append((f"among {size}: {what}", f"{len(times_s)} of {len(held)}", *spread))
    return table(["held fast, rough", "within 90 s", "median (s)", "longest (s)"], rows)


def tub_frames(tub: Path) -> Iterator[tuple[float, Pixels, Command]]:
    """At the control rate. Full throttle passes for 1 m/s."""
    rows = []
    for path in tub.glob("catalog_*.catalog"):
        for line in path.read_text().splitlines():
            with contextlib.suppress(ValueError):  # A car that lost power leaves broken lines.
                rows.append(json.loads(line))
    rows.sort(key=lambda row: row["_index"])
    times_s = np.array([row["_timestamp_ms"] for row in rows]) / 1000
    if np.median(np.diff(times_s)) < 0.01:  # Stamped by a conversion, and driven at 20 Hz.
        times_s = np.arange(len(rows)) / 20
    selector = FrameSelector(CONTROL_RATE_HZ)
    for time_s, row in zip(times_s, rows, strict=True):
        data = (tub / "images" / row["cam/image_array"]).read_bytes()
        try:
            pixels = to_input(CompressedImage("jpeg", data))
        except BadFrame:
            print(f"{row['cam/image_array']} is refused")
            continue
        if selector.offer(time_s) is not Choice.SKIP:
            yield time_s, pixels, Command(row["user/throttle"], 0.0)


def real_drives(tubs: list[Path]) -> str:
    rows = []
    for tub in tubs:
        sight, sent, blind, unmoved_s, took_s = Sight(), STOP, [], [], []
        for time_s, pixels, command in list(tub_frames(tub)):
            began_s = time.perf_counter()
            blind.append(bool(sight.look(pixels, time_s, sent)))
            took_s.append(time.perf_counter() - began_s)
            unmoved_s.append(sight.unmoved_s)
            sent = command
        alarms = len(onsets(np.array(unmoved_s) >= STUCK_ALARM_S))
        rows.append((tub, len(blind), len(onsets(blind)), alarms, f"{1e6 * np.median(took_s):.0f}"))
    return table(["drive", "frames", "blind stops", "stuck alarms", "microseconds a look"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tubs", type=Path, nargs="*")
    parser.add_argument("--seed", type=int, default=1000, help="the limits were tuned below 1000")
    options = parser.parse_args()
    if options.tubs:
        print(real_drives(options.tubs), end="\n\n", flush=True)
    for measure in (faults, held_fast, false_stops):
        print(measure(options.seed), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
