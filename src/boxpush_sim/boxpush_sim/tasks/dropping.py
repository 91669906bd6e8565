"""The collection task: boxes are pushed onto a carpet, and drop into its hole."""

from typing import ClassVar

from boxpush_core.arena import Flags, Floats
from boxpush_sim.operators import dropping, traffic
from boxpush_sim.tasks import dropping_stages, traffic_stages
from boxpush_sim.tasks.task import Rules, Task


class Dropping(Task):
    name = "collection"
    all_rules: ClassVar = {
        "plain": Rules(dropping.operate, dropping_stages.STAGES),
        "traffic": Rules(traffic.operate, traffic_stages.STAGES),
    }
    episode_samples: ClassVar = {"single": 48, "static": 24, "dynamic": 150, "recovery": 5}

    def counts(self, on_goal: Flags, counted: Flags) -> Flags:
        return on_goal | counted

    def to_put_back(self, fallen: Flags, counted_for_s: Floats) -> Flags:
        return fallen
