"""Records and trains the `traffic` policy of the scaling experiment, on all of this machine."""

import contextlib
import io
import multiprocessing
import os
import shutil
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from boxpush_core.errors import UserError
from boxpush_core.process import stop_requested
from boxpush_core.progress import progress
from boxpush_eval.study.experiment import Experiment
from boxpush_eval.study.loading import load_experiments
from boxpush_eval.study.plan import SEED_STRIDE
from boxpush_sim.collection import collect
from boxpush_training.recipe import load_recipe

POLICY = "traffic"


def teach(out: Path, samples: int, seed: int, epochs: int | None) -> Path:
    """Leaves `bags/` and the last round's `model/` in `out`, and returns the model's file."""
    (experiment,) = load_experiments(["scaling"])
    names = _rounds(experiment)
    share = samples / sum(experiment.datasets[key].samples for key in _data(experiment, POLICY))
    earlier = None
    for number, name in enumerate(names, 1):
        policy, bags = experiment.policies[name], out / "bags"
        new = {}
        for key in (key for key in _data(experiment, name) if not (bags / key).exists()):
            spec = experiment.datasets[key]
            new[key] = spec.keywords | {
                "samples": max(1, round(share * spec.samples)),
                "seed": spec.seed + SEED_STRIDE * seed,
                "out": bags / key,
            }
            new[key] |= dict.fromkeys(spec.policies, earlier and earlier / "policy.tflite")
        how = "takes over from the policy so far" if earlier else "drives one robot"
        print(f"\nRound {number} of {len(names)}: the operator {how}.", file=sys.stderr, flush=True)
        _collect_all(list(new.values()))

        from boxpush_training.pipeline import train  # TensorFlow takes seconds to load.

        folder = out / ("model" if name == POLICY else name)
        recipe = load_recipe(str(policy.base)).changed(policy.recipe)
        paths = [bags / key for key in _data(experiment, name)]
        train(paths, folder, recipe=recipe, epochs=epochs, seed=seed, start_from=earlier)
        if earlier:
            shutil.rmtree(earlier)  # So that nobody takes a half-taught model to a robot.
        earlier = folder
    return out / "model" / "policy.tflite"


def _rounds(experiment: Experiment) -> list[str]:
    names = [POLICY]
    while earlier := experiment.policies[names[0]].start_from:
        names.insert(0, earlier)
    return names


def _data(experiment: Experiment, policy: str) -> list[str]:
    return list(experiment.policies[policy].data)


def _collect_all(bags: list[dict[str, Any]]) -> None:
    # Not forked: TensorFlow's threads may be running.
    context = multiprocessing.get_context("spawn")
    workers = min(len(bags), len(os.sched_getaffinity(0)))
    with (
        ProcessPoolExecutor(workers, context, _end_with_parent) as pool,
        progress("collecting", sum(bag["samples"] for bag in bags), "samples") as bar,
    ):
        try:
            for samples in pool.map(_collect_quietly, bags):
                bar.update(samples)
        except BrokenProcessPool:
            raise UserError("a worker was killed, perhaps for lack of memory: free some.") from None


def _end_with_parent() -> None:
    """Or after Ctrl-C a worker would take the next bag, and after a kill wait for one for ever."""
    stop = stop_requested()

    def end() -> None:
        stop.wait()
        os._exit(1)

    threading.Thread(target=end, daemon=True).start()


def _collect_quietly(keywords: dict[str, Any]) -> int:
    with contextlib.redirect_stderr(io.StringIO()):  # Several bars would garble each other.
        return collect(**keywords).samples
