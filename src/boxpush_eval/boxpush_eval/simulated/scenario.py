"""One simulated run of a fleet, and all that decides it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import mujoco  # noqa: F401  First, so that a bare install is told of the extra that brings all.

from boxpush_core.arena import DEFAULT_ARENA, Arena, load_arena
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.description import Description, pimouse
from boxpush_core.errors import UserError
from boxpush_eval import CLEARING_S
from boxpush_eval.results import Run
from boxpush_eval.simulated.film import filming
from boxpush_eval.simulated.runner import stderr_to
from boxpush_eval.simulated.scorecard import Scorecard
from boxpush_policy.policy import Policy
from boxpush_policy.shipped import BASE
from boxpush_sim import drivers
from boxpush_sim.demonstrations.protocols import scripted_driver
from boxpush_sim.labs.lab import load_lab
from boxpush_sim.labs.simulation import LabSimulation
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.conditions import named


@dataclass(frozen=True)
class Scenario:
    robots: int
    seed: int
    driver: str = "model"
    model: Path = Path(BASE)
    task: str = DEFAULT_ARENA
    steady: bool = False
    seconds: float = CLEARING_S
    conditions: str = "usual"
    description: Description = field(default_factory=pimouse)
    video: Path | None = None
    loaded: Arena | None = None  # the task's file as it was read, so that an edit changes no run
    lab: str | None = None  # a test lab, in place of the first simulator

    @property
    def arena(self) -> Arena:
        return self.loaded or load_arena(self.task)

    @property
    def label(self) -> str:
        """The driver, and whatever else departs from the usual."""
        parts = [self.driver, self.lab] if self.lab else [self.driver]
        parts += [self.conditions] if self.conditions != "usual" else []
        finger_m = self.description.pusher.finger_m
        parts += [f"fingers-{finger_m:g}"] if finger_m != pimouse().pusher.finger_m else []
        parts += ["own-robot"] if self.description != pimouse(finger_m) else []
        return ", ".join(parts)

    def simulation(self) -> Simulation:
        if self.lab is not None:
            if self.conditions != "usual":
                raise UserError("a lab has its own conditions: give a lab or conditions, not both.")
            lab, fleet = load_lab(self.lab), (self.robots, self.seed, self.steady)
            return LabSimulation(lab, self.arena, *fleet, self.description)
        return Simulation(
            self.arena,
            self.robots,
            self.seed,
            self.steady,
            conditions=named(self.conditions),
            description=self.description,
        )

    def make_driver(self) -> tuple[drivers.Driver, str | None]:
        """What drives every robot, and the hash of its model if it has one."""
        if self.driver != "model":
            return scripted_driver(self.driver, self.seed), None
        with tempfile.TemporaryFile("w") as notices, stderr_to(notices):  # LiteRT names XNNPACK.
            policy = Policy.load(self.model, upside_down=False)
        if policy.info.rate_hz != CONTROL_RATE_HZ:
            raise UserError(
                f"{self.model} acts at {policy.info.rate_hz:g} Hz, but simulated robots act at "
                f"{CONTROL_RATE_HZ:g} Hz: train it at that rate."
            )
        return drivers.PolicyDriver(policy), policy.sha256

    def run(self, advance: Callable[[float], object] = lambda _: None) -> Run:
        """`advance` is told simulated seconds as they pass, `seconds` in all."""
        simulation = self.simulation()
        driver, model_sha256 = self.make_driver()
        card = Scorecard(simulation, self.seconds)
        with filming(self.video, simulation) as film:
            while not card.finished:
                simulation.step(drivers.fleet_commands(driver, simulation))
                film()
                advance(1 / CONTROL_RATE_HZ)
        advance(self.seconds - simulation.time_s)
        return card.run(self.label, Path(self.task).stem, self.seed, model_sha256)
