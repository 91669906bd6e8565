"""From the messages on `operator` to labels: episodes, verdicts, erasures and take-overs."""

from array import array
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxpush_core.labels.fates import (
    NO_EPISODE,
    ROUNDING_S,
    UNSPECIFIED,
    Episode,
    Fate,
    Indices,
    Labels,
    Mask,
    Times,
    is_usable,
    newest_at,
    touches,
)
from boxpush_core.labels.marks import OPERATOR_TIMEOUT_S, Action, OperatorState, Verdict

_ENDINGS: dict[int, str] = {Action.SAVE: "saved", Action.DISCARD: "discarded"}
_ROW = np.dtype([("sent_s", "f8"), ("driving", "f8"), ("command", "f8", 2), ("episode", "f8", 2)])


class _Session:
    """One run of one sender."""

    def __init__(self) -> None:
        self.messages = array("q")
        self.erased: set[tuple[float, float]] = set()
        self.endings: dict[int, str] = {}
        self.last: OperatorState | None = None
        self.hold = NO_EPISODE

    def note(self, verdicts: tuple[Verdict, ...]) -> None:
        for verdict in verdicts:
            if verdict.action == Action.ERASE:
                self.erased.add((verdict.from_s, verdict.to_s))
            elif verdict.action in _ENDINGS:
                self.endings[verdict.episode] = _ENDINGS[verdict.action]

    def touches_erased(self, from_s: Times, to_s: Times) -> Mask:
        spans = np.array([span for span in self.erased if span[0] <= span[1]]).reshape(-1, 2)
        return touches(spans, from_s, to_s)


class OperatorLog:
    """All messages so far. Verdicts come late, so labels are worked out afresh when asked for.

    If no episode was ever opened, each hold of the dead-man counts as one. A verdict tells of an
    episode too: teleop may have outlived the recording that holds it.
    """

    def __init__(self) -> None:
        self._rows = array("d")
        self._count = 0
        self._sessions: dict[int, _Session] = defaultdict(_Session)
        self._holds: list[Episode] = []
        self._marked: dict[tuple[int, int], tuple[int, Episode]] = {}

    def add(self, state: OperatorState) -> None:
        session = self._sessions[state.session]
        last = session.last
        hold = marked = NO_EPISODE
        # A message that was overtaken by a newer one says nothing.
        if last is None or not state.time_s < last.time_s:
            episode = Episode(state.kind or UNSPECIFIED, state.view or UNSPECIFIED)
            if state.driving:
                if last is None or not last.driving or self._holds[session.hold] != episode:
                    session.hold = len(self._holds)
                    self._holds.append(episode)
                hold = session.hold
            if state.episode:
                key = state.session, state.episode
                marked = self._marked.get(key, (len(self._marked),))[0]
                self._marked[key] = marked, episode
            if last is None or state.verdicts != last.verdicts:
                session.note(state.verdicts)
            session.messages.append(self._count)
            session.last = state
        self._rows.extend((state.time_s, state.driving, state.linear, state.angular, hold, marked))
        self._count += 1

    @property
    def commands(self) -> Times:
        """A row for each message added; NaN where it gives no command."""
        rows: NDArray[Any] = np.array(self._rows).view(_ROW)
        driven = (rows["driving"] > 0) & is_usable(rows["command"])
        return np.where(driven[:, None], rows["command"], np.nan)

    def label(self, received_s: Times, moments_s: Times) -> Labels:
        """Labels for ascending `moments_s`, given the receive time of each message added."""
        has_marks = bool(self._marked) or any(each.endings for each in self._sessions.values())
        episodes = self._marked_episodes() if has_marks else list(self._holds)
        labels = Labels.blank(len(moments_s), episodes)
        rows = np.array(self._rows).view(_ROW)
        drivers, holders = np.zeros((2, len(moments_s)), int)
        for session in self._sessions.values():
            messages = np.array(session.messages)
            heard_s = received_s[messages]
            span_s = heard_s.min() - ROUNDING_S, heard_s.max() + OPERATOR_TIMEOUT_S
            frames = np.arange(*np.searchsorted(moments_s, span_s))
            newest = newest_at(heard_s, moments_s[frames])
            frames, newest = frames[newest >= 0], messages[newest[newest >= 0]]
            row, age_s = rows[newest], moments_s[frames] - received_s[newest]
            heard = age_s < OPERATOR_TIMEOUT_S
            held = heard & (row["driving"] > 0)
            # NaN says that a person has the robot, but gives no command.
            driven = held & is_usable(row["command"])
            episode = row["episode"][:, int(has_marks)].astype(np.int64)

            fate = np.where(heard, Fate.NOT_DRIVEN, Fate.NO_COMMAND)
            fate[driven] = np.where(episode[driven] == NO_EPISODE, Fate.OUTSIDE, Fate.SAMPLE)
            fate[session.touches_erased(row["sent_s"], row["sent_s"] + age_s)] = Fate.ERASED
            # A second sender that merely runs does not hide the one that drives or has marks.
            unclaimed = (drivers[frames] == 0) & (labels.fate[frames] != Fate.ERASED)
            speaks = driven | (unclaimed & (labels.episode[frames] == NO_EPISODE))
            labels.fate[frames[speaks]] = fate[speaks]
            labels.episode[frames[speaks]] = episode[speaks]
            labels.actions[frames[driven]] = row["command"][driven]
            drivers[frames] += driven
            holders[frames] += held
        # The gate obeys one of them, even if that one only holds the robot still.
        labels.withhold(holders > 1, Fate.CONTESTED)
        if has_marks:
            discarded = [i for i, e in enumerate(labels.episodes) if e.ending == "discarded"]
            labels.fate[np.isin(labels.episode, discarded)] = Fate.DISCARDED
        else:
            labels.episode = _with_lead_in(labels.episode)
        return labels

    def _marked_episodes(self) -> list[Episode]:
        return [
            episode._replace(ending=self._sessions[session].endings.get(number, "open"))
            for (session, number), (_, episode) in self._marked.items()
        ]


def _with_lead_in(episode: Indices) -> Indices:
    """Gives the frames between two holds to the later one, whose history they are."""
    held = np.flatnonzero(episode != NO_EPISODE)
    following = np.searchsorted(held, np.arange(len(episode)))
    return np.asarray(np.append(episode[held], NO_EPISODE)[following])
