"""Keeps the score of a simulation, and says when its run is over."""

from dataclasses import dataclass

from boxpush_eval.results import Run
from boxpush_eval.results.identity import arena_sha256
from boxpush_sim.simulation import Simulation


@dataclass
class Scorecard:
    simulation: Simulation
    limit_s: float

    @property
    def finished(self) -> bool:
        simulation = self.simulation
        cleared = not simulation.steady and simulation.delivered == simulation.arena.box_count
        return cleared or simulation.time_s >= self.limit_s

    def run(self, condition: str, task: str, seed: int, model_sha256: str | None) -> Run:
        simulation = self.simulation
        return Run(
            condition=condition,
            task=task,
            steady=simulation.steady,
            robots=simulation.robots,
            seed=seed,
            boxes=simulation.arena.box_count,
            seconds=simulation.time_s,
            delivery_times_s=tuple(simulation.delivery_times_s),
            robots_lost=int(simulation.lost.sum()),
            travel_m=float(simulation.travel_m.mean()),
            model_sha256=model_sha256,
            limit_s=self.limit_s,
            arena_sha256=arena_sha256(simulation.arena),
        )
