"""How large a study is."""

from typing import Any, NamedTuple

MIN_SAMPLES = 12


class Budget(NamedTuple):
    name: str
    recipe: str  # of every policy that names none
    changes: dict[str, Any]  # to that recipe; a policy's own come after them
    min_seeds: int = 1
    min_runs: int = 1
    token: bool = False  # whether every job is cut to the least that shows that it works

    def samples(self, count: int) -> int:
        return min(count, max(MIN_SAMPLES, count // 200)) if self.token else count

    def seeds(self, count: int) -> int:
        return 1 if self.token else max(count, self.min_seeds)

    def runs(self, count: int) -> int:
        return 1 if self.token else max(count, self.min_runs)

    def seconds(self, seconds: float) -> float:
        return min(seconds, 2.0) if self.token else seconds


# Half the time of the compact recipe's own convolutions.
_NARROW: dict[str, Any] = {
    "network": {
        "convolutions": [
            {"filters": 16, "kernel": 4, "stride": 4},
            {"filters": 32, "kernel": 3, "stride": 2},
            {"filters": 64, "kernel": 3, "stride": 2},
        ]
    }
}
_TOKEN = {"network": {"history": 2}, "training": {"epochs": 1, "min_steps": 0}}
BUDGETS = {
    budget.name: budget
    for budget in (
        Budget("smoke", "compact", _TOKEN, token=True),
        Budget("cpu", "compact", _NARROW | {"training": {"epochs": 12}}),
        Budget("paper", "paper", {}, min_seeds=3, min_runs=10),
    )
}
