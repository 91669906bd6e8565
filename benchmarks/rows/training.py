"""Time to the same held-out error: the default recipe beside `paper`, on a small dataset.

The recipes' losses differ, so the measure is the mean absolute error, in units of the limits. The
mark is where the default recipe ends. `paper` would take hours to end, so it is stopped at the
mark, or after the first epoch that settles the target.
"""

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from boxpush_training.backend import tf
from rows import SEED, Cost, Row
from rows.timing import time_command, watch

SAMPLES, EPOCHS, TARGET = 1000, 6, 5


class _Epoch(NamedTuple):
    error: float
    cost: Cost  # Since training began: loading TensorFlow and the bags is left out.


def _errors(run: Path) -> list[float]:
    logs = EventAccumulator(str(run / "tensorboard/validation"), {"tensors": 0}).Reload()
    axes = [name for name in ("linear_error", "angular_error") if name in logs.Tags()["tensors"]]
    events = zip(*map(logs.Tensors, axes), strict=False) if len(axes) == 2 else ()
    return [sum(float(tf.make_ndarray(each.tensor_proto)) for each in pair) / 2 for pair in events]


def _epochs(folder: Path, bag: str, *options: object) -> Iterator[_Epoch]:
    """Follows `boxpush train` by the logs that it writes for TensorBoard."""
    run = folder / "-".join(map(str, (bag, *options)))
    began, seen, logged_bytes = None, 0, 0
    command = ["boxpush", "train", "--bags", bag, "--out", run, *options]
    with contextlib.closing(watch(command, folder)) as costs:
        for cost in costs:
            began = began or (cost if (run / "checkpoint.safetensors").exists() else None)
            size = sum(log.stat().st_size for log in run.glob("tensorboard/validation/*"))
            if began and size > logged_bytes:
                logged_bytes = size
                since = Cost(cost.seconds - began.seconds, cost.cpu_s - began.cpu_s, cost.peak_mb)
                for error in _errors(run)[seen:]:
                    seen += 1
                    yield _Epoch(error, since)


def _default(folder: Path, samples: int) -> list[_Epoch]:
    bag = f"bag-{samples}"
    collect = ["boxpush", "collect", "--kind", "static", "--samples", samples, "--seed", SEED]
    time_command([*collect, "--out", bag], folder)
    with contextlib.closing(_epochs(folder, bag, "--epochs", EPOCHS)) as epochs:
        return [next(epochs) for _ in range(EPOCHS)]


def measure(folder: Path) -> list[Row]:
    tenth, ours = _default(folder, SAMPLES // 10)[-1], _default(folder, SAMPLES)[-1]
    best = math.inf
    with contextlib.closing(_epochs(folder, f"bag-{SAMPLES}", "--recipe", "paper")) as epochs:
        for paper in epochs:
            best = min(best, paper.error)
            if best <= ours.error or paper.cost.seconds > TARGET * ours.cost.seconds:
                break
    work = f"default training on {SAMPLES:,} samples, to a held-out error of {ours.error:.3f}"
    peer = "the `paper` recipe" + (f", stopped at {best:.3f}" if best > ours.error else "")
    growth = ours.cost.seconds / tenth.cost.seconds
    return [Row(work, ours.cost, peer, paper.cost, TARGET, growth, at_least=best > ours.error)]
