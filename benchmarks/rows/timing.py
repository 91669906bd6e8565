"""Times functions that take turns, and whole commands."""

import contextlib
import itertools
import multiprocessing
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from rows import Cost

Step = Callable[[int], Any]  # Is given the number of the call.
Contestant = Callable[..., Step]  # Gets ready for a case, untimed.

_in_worker: dict[str, Any] = {}


def peak_mb(pid: int) -> float:
    """Not getrusage's figure, which a process inherits from its parent."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0.0


def own_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


class Race(contextlib.ExitStack):
    """Keeps a process for each contestant. Give it small cases first: peak memory never falls."""

    def __init__(self, *contestants: Contestant, same_pixels: bool = False) -> None:
        super().__init__()
        self._workers = {each: self.enter_context(own_process()) for each in contestants}
        self._same_pixels = same_pixels

    def run(self, *case: Any, rounds: int = 10, turn_s: float = 0.04) -> list[Cost]:
        """Each contestant's median cost of a step."""
        workers = self._workers.values()
        firsts = [
            pool.submit(_prepare, each, case).result() for each, pool in self._workers.items()
        ]
        for first in firsts[1:] if self._same_pixels else ():
            if (difference := abs(first.astype(int) - firsts[0]).mean()) > 1:
                raise ValueError(f"in {case}, a peer is off by {difference:.1f} grey levels")
        for _, worker in itertools.product(range(rounds), workers):
            worker.submit(_take_turn, turn_s).result()
        return [worker.submit(_cost).result() for worker in workers]


def _prepare(contestant: Contestant, case: tuple[Any, ...]) -> Any:
    _in_worker.update(step=contestant(*case), times=[])
    return _in_worker["step"](0)


def _take_turn(turn_s: float) -> None:
    step, times = _in_worker["step"], _in_worker["times"]
    end_s = time.perf_counter() + turn_s
    while True:
        number = len(times) + 1
        cpu_s, start_s = time.process_time(), time.perf_counter()
        step(number)
        now_s = time.perf_counter()
        times.append((now_s - start_s, time.process_time() - cpu_s))
        if now_s > end_s:
            return


def _cost() -> Cost:
    wall_s, cpu_s = map(statistics.median, zip(*_in_worker["times"], strict=True))
    return Cost(wall_s, cpu_s, peak_mb(os.getpid()))


def watch(command: Sequence[Any], folder: Path, exit_code: int = 0) -> Iterator[Cost]:
    """A command's cost so far, now and then and at its end. Closing the iterator ends it."""
    with tempfile.TemporaryFile("w+") as log:
        start_s, before = time.perf_counter(), os.times()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        top, most_mb, pause_s = psutil.Process(process.pid), 0, 0.01
        waiter = threading.Thread(target=process.wait)  # `wait` with a timeout would poll.
        waiter.start()
        try:
            while waiter.join(pause_s) or waiter.is_alive():
                with contextlib.suppress(psutil.Error, OSError):  # A process has just ended.
                    family = [top, *top.children(recursive=True)]
                    most_mb = max(most_mb, sum(peak_mb(member.pid) for member in family))
                    yield Cost(time.perf_counter() - start_s, sum(top.cpu_times()[:4]), most_mb)
                pause_s = min(1.3 * pause_s, 0.25)
            seconds = time.perf_counter() - start_s
        finally:
            process.terminate()
            waiter.join()
        if process.returncode != exit_code:
            log.seek(0)
            raise RuntimeError(f"{command} exited with {process.returncode}: {log.read()[-2000:]}")
    yield Cost(seconds, sum(os.times()[2:4]) - sum(before[2:4]), most_mb)


def time_command(command: Sequence[Any], folder: Path, exit_code: int = 0) -> Cost:
    return list(watch(command, folder, exit_code))[-1]
