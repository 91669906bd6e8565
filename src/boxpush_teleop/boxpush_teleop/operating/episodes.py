"""Turns what a person does into operator messages: the episodes and their verdicts."""

import math
import secrets
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boxpush_core.labels.marks import KINDS, OPERATOR_TIMEOUT_S, Action, OperatorState, Verdict
from boxpush_teleop.devices.intent import Intent, Press

ERASE_S = 5.0
REPEATED_VERDICTS = 16


class Reply(NamedTuple):
    done: bool
    text: str


def describe(episode: int, kind: str, view: str) -> str:
    return f"{f'episode {episode}' if episode else 'no episode'} ({kind}, {view} view)"


class Episodes:
    def __init__(
        self, kind: str, view: str, erase_s: float = ERASE_S, kinds: Sequence[str] = KINDS
    ) -> None:
        self.kinds = list(kinds)
        self.kind = kind
        self.offer([kind])
        self.view = view
        self.episode = 0
        self.started = 0  # episodes so far
        self.outside_s = 0.0  # on the move with no episode open
        self._erase_s = erase_s
        self._session = secrets.randbits(63)
        self._verdicts: deque[Verdict] = deque(maxlen=REPEATED_VERDICTS)
        # The stretches of driving that can still be erased, as [from_s, to_s].
        self._driven: list[list[float]] = []
        self._driving_at_s = -math.inf

    def __str__(self) -> str:
        return describe(self.episode, self.kind, self.view)

    @property
    def _is_keeping(self) -> bool:
        """Whether driving now makes samples: in an episode, or before any was started."""
        return bool(self.episode) or not self.started

    def offer(self, kinds: Iterable[str]) -> None:
        """Adds a lab's own kinds to those that the button goes through."""
        self.kinds += [kind for kind in kinds if kind not in (*self.kinds, *KINDS)]

    def state(self, intent: Intent, now_s: float) -> OperatorState:
        """The message to send now."""
        step_s = now_s - self._driving_at_s
        if step_s <= OPERATOR_TIMEOUT_S:
            if self._driven:
                self._driven[-1][1] = now_s
            if not (self.episode or intent.command.is_stop):
                self.outside_s += step_s
        driving = intent.driving and intent.command.is_finite
        if driving and self._is_keeping and step_s > OPERATOR_TIMEOUT_S:
            self._driven.append([now_s, now_s])
        self._driving_at_s = now_s if driving else -math.inf
        marks = (self.episode, self.kind, self.view, tuple(self._verdicts))
        linear, angular = intent.command
        return OperatorState(self._session, now_s, intent.driving, linear, angular, *marks)

    def press(self, press: Press, now_s: float) -> Reply:
        if press is Press.ERASE:
            return self._erase(now_s)
        if press in (Press.SAVE, Press.DISCARD):
            return self._close(Action[press.name])
        if self.episode:
            return Reply(False, f"episode {self.episode} is open: save or discard it first")
        if press is Press.KIND:
            self.kind = self.kinds[(self.kinds.index(self.kind) + 1) % len(self.kinds)]
            return Reply(True, f"kind is now {self.kind}")
        self.started += 1
        self.episode = self.started
        note = "; the driving before it does not count" if self._driven else ""
        self._begin_afresh()
        return Reply(True, f"started {self}{note}")

    def erase_since(self, from_s: float, now_s: float) -> float:
        """Returns the seconds of driving that this took from the samples to come."""
        erased_s = sum(max(0.0, end_s - max(start_s, from_s)) for start_s, end_s in self._driven)
        self._driven = [[start, min(end, from_s)] for start, end in self._driven if start < from_s]
        self._driving_at_s = -math.inf
        self._verdicts.append(Verdict(int(Action.ERASE), self.episode, from_s, now_s))
        return erased_s

    def _begin_afresh(self) -> None:
        self._driven.clear()
        self._driving_at_s = -math.inf
        self.outside_s = 0.0

    def _close(self, action: Action) -> Reply:
        if not self.episode:
            return Reply(False, "no episode is open: start one first")
        closed, self.episode = self.episode, 0
        self._verdicts.append(Verdict(int(action), closed))
        self._begin_afresh()
        return Reply(True, f"{'saved' if action is Action.SAVE else 'discarded'} episode {closed}")

    def _erase(self, now_s: float) -> Reply:
        """Counts driven time only, since people let go first and think afterwards."""
        if not self._driven:
            return Reply(False, "nothing to erase: no driving in an open episode")
        left_s = self._erase_s
        for start_s, end_s in reversed(self._driven):
            from_s = max(start_s, end_s - left_s)
            left_s -= end_s - start_s
            if left_s <= 0:
                break
        return Reply(True, f"erased the last {self.erase_since(from_s, now_s):.1f} s of driving")
