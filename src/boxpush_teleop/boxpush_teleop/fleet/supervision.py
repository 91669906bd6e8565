"""`fleet start`: starts robots on a lease, and stays with them until they are stopped."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from boxpush_ros.fleet.calls import FleetCalls
from boxpush_ros.fleet.client import EMERGENCY_STOP, Answer
from boxpush_ros.fleet.orders import Orders
from boxpush_ros.fleet.vitals import STUCK, Vitals, condition
from boxpush_ros.names import natural_order
from boxpush_ros.node.context import ros
from boxpush_ros.node.link import Link
from boxpush_ros.node.process import stop_requested
from boxpush_teleop.devices.terminal import Terminal
from boxpush_teleop.fleet.view import FleetView

EMERGENCY_KEY = " "
_KEYS = "Space: emergency stop. Ctrl-C: stop."
_FOR_THE_LOST_S = 1.0
_ROUND_S = 0.02
_REFRESH_S = 0.2
_ALARMS = ("silent", *STUCK)


@dataclass
class Supervised:
    ending: str = ""
    starts: dict[str, Answer] = field(default_factory=dict)
    stops: dict[str, Answer] = field(default_factory=dict)
    # Why each robot that needed no stop was no longer ours.
    ended_before: dict[str, str] = field(default_factory=dict)


def supervise(robots: Sequence[str], timeout_s: float) -> Supervised:
    """With no robot named, all that can be found."""
    with ros(), contextlib.ExitStack() as stack:
        view = stack.enter_context(contextlib.closing(FleetView()))
        health = stack.enter_context(contextlib.closing(Link("fleet")))
        orders = stack.enter_context(contextlib.closing(Orders()))
        view.say("looking for the robots")
        _connect(orders, robots, timeout_s)
        with _keyboard() as read_keys:
            return _Supervisor(orders, health, view, read_keys).run(timeout_s)


def _connect(orders: Orders, robots: Sequence[str], timeout_s: float) -> None:
    """So that they start together. A large fleet takes long: it waits while more keep coming."""

    def meet(names: Sequence[str]) -> None:
        for robot in sorted(set(names) - set(orders.robots), key=natural_order):
            orders.meet(robot)

    def one_connected() -> bool:
        ready = set(filter(orders.is_connected, waiting))
        waiting.difference_update(ready)
        return bool(ready)

    calls = FleetCalls(orders.fleet, orders.advance, timeout_s)
    meet(robots or calls.find(meet))
    waiting = set(orders.robots)
    while waiting and calls.wait(one_connected):
        pass


class _Supervisor:
    def __init__(
        self, orders: Orders, health: Link, view: FleetView, read_keys: Callable[[], str] | None
    ) -> None:
        self._orders, self._fleet, self._leases = orders, orders.fleet, orders.leases
        self._health, self._vitals = health, Vitals(health.node)
        self._view, self._read_keys = view, read_keys or str
        self._help = _KEYS if read_keys else "They drive until this command ends."
        self._interrupt = _interrupt_requested()
        self._is_emergency = False
        self._shown: dict[str, object] = {}

    def run(self, timeout_s: float) -> Supervised:
        orders, record = self._orders, Supervised()
        if self._must_end():
            record.starts = dict.fromkeys(orders.robots, Answer(False, "not asked"))
        else:
            orders.give("start", orders.robots)
            record.starts = orders.wait(orders.robots, given_up=self._must_end)
            self._watch(record.starts)
        held = self._leases.held()
        record.ending = "interrupted" if self._interrupt.is_set() else "no robot drives for it"
        if not self._is_emergency:
            orders.give("stop", held)
            limit_s = _FOR_THE_LOST_S if self._all_are_over(held) else timeout_s
            record.stops = orders.wait(held, limit_s, self._emergency_was_asked)
        if self._is_emergency:
            record.ending = "emergency stop"
            orders.give(EMERGENCY_STOP, orders.robots)
            record.stops = orders.wait(orders.robots, timeout_s)
        time.sleep(_REFRESH_S)  # A gate's state comes a moment after its detail.
        orders.advance()
        for robot, answer in record.starts.items():
            if answer.confirmed and robot not in record.stops:
                record.ended_before[robot] = self._reason(robot)
        return record

    def _watch(self, starts: dict[str, Answer]) -> None:
        for robot, answer in starts.items():
            if not answer.confirmed:
                self._view.say(f"{robot}: NOT STARTED: {answer.message}", is_alarm=True)
        started = [robot for robot, answer in starts.items() if answer.confirmed]
        if started:
            self._view.say(f"{len(started)} of {len(starts)} started. {self._help}")
        shown_s = time.monotonic() + _REFRESH_S  # Time for the first states after the start.
        while not (self._must_end() or self._all_are_over(self._leases.held())):
            time.sleep(_ROUND_S)
            self._orders.advance()
            if time.monotonic() - shown_s >= _REFRESH_S:
                shown_s = time.monotonic()
                self._show(started)

    def _all_are_over(self, held: Sequence[str]) -> bool:
        return all(map(self._leases.has_lapsed, held))

    def _must_end(self) -> bool:
        return self._emergency_was_asked() or self._interrupt.is_set()

    def _emergency_was_asked(self) -> bool:
        with contextlib.suppress(OSError):  # After a hang-up.
            self._is_emergency |= EMERGENCY_KEY in self._read_keys()
        return self._is_emergency

    def _show(self, robots: Sequence[str]) -> None:
        self._health.drain()
        held, counts = self._leases.held(), Counter[str]()
        for robot in robots:
            word = condition(robot, self._fleet, self._vitals)
            counts[word] += 1
            is_plain = word in ("driving", "stuck?") and robot in held
            headline = word if is_plain else self._reason(robot)
            heard = [] if word in ("silent", "stuck") else self._vitals.problems(robot) or []
            problems = [problem for problem in heard if not problem.endswith(headline)]
            # Not their texts, in which a figure may change every second.
            news = word, robot in held, [problem.partition(":")[0] for problem in problems]
            if news != self._shown.get(robot):
                self._shown[robot] = news
                self._view.say(f"{robot}: {'; '.join([headline, *problems])}", word in _ALARMS)
        if self._help == _KEYS:  # Otherwise the terminal's last line may be a shell's.
            summary = ", ".join(f"{count} {word}" for word, count in sorted(counts.items()))
            self._view.summarise(f"{summary}. {_KEYS}")

    def _reason(self, robot: str) -> str:
        state, detail = self._fleet.state(robot), self._fleet.detail(robot)
        if state is None or detail is None:
            return "silent, so it stops by itself unless it is heard again soon"
        is_stopping = detail.cause in (detail.STOPPED, detail.EMERGENCY_STOP, detail.LEASE_LAPSED)
        if state.started and detail.holder != self._leases.holder and not is_stopping:
            return f"started again by {detail.holder or 'somebody else'}, and left to them"
        return str(state.reason)


def _interrupt_requested() -> threading.Event:
    """Ctrl-Z ends us too: frozen, we would leave the robots driving until their leases lapse."""
    # Whoever used nohup wants us to outlive the terminal and its shell.
    is_detached = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    event = threading.Event() if is_detached else stop_requested()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGTSTP, signal.SIGQUIT):
        signal.signal(number, lambda *_: event.set())
    return event


@contextlib.contextmanager
def _keyboard() -> Iterator[Callable[[], str] | None]:
    """None without a terminal, or in the background, where touching it would freeze us."""
    try:
        is_ours = sys.stdin is not None and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        is_ours = sys.stdin.isatty()  # One that does not control us cannot freeze us.
    if not is_ours:
        yield None
        return
    terminal = Terminal()
    try:
        yield terminal.read
    finally:
        with contextlib.suppress(OSError):
            terminal.close()
