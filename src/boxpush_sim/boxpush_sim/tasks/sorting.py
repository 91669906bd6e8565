"""The colour task: each box is set down beside a block of its colour."""

from typing import ClassVar

from boxpush_core.arena import Flags, Floats
from boxpush_sim.operators import sorting
from boxpush_sim.tasks import sorting_stages
from boxpush_sim.tasks.task import Rules, Task

STEADY_STAY_S = 3.0


class Sorting(Task):
    name = "colour"
    all_rules: ClassVar = {"plain": Rules(sorting.operate, sorting_stages.STAGES)}
    episode_samples: ClassVar = {"single": 16, "static": 16, "dynamic": 150, "recovery": 5}
    mistaken_share = 0.3  # An operator who never heads for the wrong goal never shows how to tell.

    def counts(self, on_goal: Flags, counted: Flags) -> Flags:
        return on_goal

    def to_put_back(self, fallen: Flags, counted_for_s: Floats) -> Flags:
        return counted_for_s > STEADY_STAY_S - 1e-3
