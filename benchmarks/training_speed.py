"""How long the recipes take, with their export and report, and how soon each reaches a loss.

    ./run exec python benchmarks/training_speed.py --bags B... [--recipes compact mobilenet paper]

Recipes use different losses, so they are compared by the held-out mean absolute error, in units
of the limits. The mark is the worst of their last errors. An epoch's time is its share of the run.
"""

import argparse
import tempfile
import time
from pathlib import Path

from boxpush_core.tables import table
from boxpush_training import checkpoint
from boxpush_training.dataset import load_dataset
from boxpush_training.pipeline import train


def measure(bags: list[str], recipe: str, epochs: int | None) -> tuple[float, float, list[float]]:
    """Wall-clock seconds, CPU seconds, and the error after each epoch."""
    with tempfile.TemporaryDirectory() as out:
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        train(bags, Path(out), recipe=recipe, epochs=epochs)
        wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
        scores = [epoch["validation"] for epoch in checkpoint.read_state(Path(out)).epochs]
    return wall_s, cpu_s, [(s["linear_error"] + s["angular_error"]) / 2 for s in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bags", nargs="+", required=True)
    parser.add_argument("--recipes", nargs="+", default=["compact", "mobilenet"])
    parser.add_argument("--epochs", type=int)
    options = parser.parse_args()

    load_dataset(options.bags)  # so that no recipe pays for the cache
    runs = {name: measure(options.bags, name, options.epochs) for name in options.recipes}
    mark = max(errors[-1] for _, _, errors in runs.values())
    rows = []
    for name, (wall_s, cpu_s, errors) in runs.items():
        needed = next(epoch for epoch, error in enumerate(errors, 1) if error <= mark)
        to_mark_s = wall_s * needed / len(errors)
        rows.append((name, round(wall_s), round(cpu_s), f"{errors[-1]:.3f}", round(to_mark_s)))
    print(table(["recipe", "seconds", "CPU seconds", "error", f"seconds to {mark:.3f}"], rows))


if __name__ == "__main__":
    main()
