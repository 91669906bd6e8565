"""Many simulated runs on all cores, each saved as it ends."""

import functools
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from pathlib import Path

from boxpush_core.cli.progress import progress
from boxpush_core.errors import UserError
from boxpush_eval.results import ResultsFile, Run
from boxpush_eval.results.identity import code_sha256
from boxpush_eval.simulated.runner import LocalWorkers, Runner, advance
from boxpush_eval.simulated.scenario import Scenario


def evaluate(scenarios: Sequence[Scenario], out: Path, workers: int | None = None) -> list[Run]:
    """The runs, in the scenarios' order. They do not depend on the number of workers."""
    file, runs = ResultsFile(out), {}
    with LocalWorkers(workers) as local:
        for place, run in as_they_end(scenarios, local):
            file.add({place: run})
            runs[place] = run
    return [run for _, run in sorted(runs.items())]


def as_they_end(scenarios: Sequence[Scenario], workers: LocalWorkers) -> Iterator[tuple[int, Run]]:
    """Each run with its scenario's place."""
    total_s = round(sum(scenario.seconds for scenario in scenarios))
    with progress("evaluating", total_s, "simulated s") as bar:

        def tick() -> None:
            bar.update(round(workers.progress) - bar.n)
            code_sha256(Scenario.__module__)  # Hashed while the workers start, and then cached.

        runner = Runner[int](workers, tick)
        for place, scenario in enumerate(scenarios):
            runner.add(place, functools.partial(scenario.run, advance), place)
        try:
            for place, future in runner:
                yield place, with_code(future.result())
        except BrokenProcessPool:
            raise UserError(
                "a worker was killed, perhaps for lack of memory: try fewer --workers."
            ) from None


def with_code(run: Run) -> Run:
    """Notes which code simulated the run, so that a report pools it with no other's."""
    return replace(run, code_sha256=code_sha256(Scenario.__module__))
