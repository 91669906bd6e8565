"""Each robot's path, from sightings of its marker: its length, and the time spent stuck."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from boxpush_core.arena import Arena, Floats

STUCK_S, STUCK_M, STUCK_DEG = 3.0, 0.05, 30.0
_STRIDE_M = 0.008  # Shorter moves wait for the next, so that jitter adds up to nothing.
_TOP_SPEED_M_S = 1.0
_SURE_SIGHTINGS = 15
_VISIBLE_S = 1.0
MAP_CELL_M = 0.1


class Sighting(NamedTuple):
    time_s: float
    x: float  # Of the axle's middle.
    y: float
    heading: float

    def distance_m(self, other: "Sighting") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def turn(self, other: "Sighting") -> float:
        return abs(math.remainder(self.heading - other.heading, math.tau))

    def can_follow(self, other: "Sighting") -> bool:
        return self.distance_m(other) < 0.05 + _TOP_SPEED_M_S * (self.time_s - other.time_s)


class Robot(NamedTuple):
    """As boxpush_msgs/RobotScore."""

    marker: int
    visible: bool
    lost: bool
    x: float
    y: float
    travel_m: float
    stuck_s: float


@dataclass
class _Path:
    last: Sighting
    stride_from: Sighting
    still_since: Sighting
    travel_m: float = 0.0
    stuck_s: float = 0.0
    sightings: int = 0


def _index(distance_m: float, cells: int) -> int:
    return min(max(int(distance_m / MAP_CELL_M), 0), cells - 1)


@dataclass
class RobotTracks:
    arena: Arena
    counting: bool = True  # Whether travel and time add up.
    _paths: dict[int, _Path] = field(default_factory=dict)
    _doubtful: dict[int, deque[Sighting]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        columns, rows = np.ceil(np.divide(self.arena.size_m, MAP_CELL_M) - 1e-9).astype(int)
        # Robot-seconds in each cell of the floor, bottom row first.
        self.presence_s: Floats = np.zeros((rows, columns))
        self.stuck_s: Floats = np.zeros((rows, columns))

    def see(self, marker: int, sighting: Sighting) -> None:
        """A new marker, or one that jumps, may be misread: it must stay for three sightings."""
        path = self._paths.get(marker)
        if path and path.last.time_s == sighting.time_s:
            return
        if path and sighting.can_follow(path.last) and sighting.time_s - path.last.time_s < 1:
            self._extend(path, sighting)
            return
        trail = self._doubtful.setdefault(marker, deque(maxlen=3))
        if trail and not (
            sighting.can_follow(trail[-1]) and sighting.time_s - trail[-1].time_s < 2
        ):
            trail.clear()
        trail.append(sighting)
        # Nor does a robot start in a hole, where boxes leave dark squares between them.
        if len(trail) >= 3 and (path or not self._in_hole(trail[0], 0.05)):
            first = trail[0]
            if path is None:
                path = self._paths[marker] = _Path(first, first, first)
            elif not first.can_follow(path.last):  # It was carried.
                path.last = path.stride_from = path.still_since = first
            for each in self._doubtful.pop(marker):
                self._extend(path, each)

    def _extend(self, path: _Path, now: Sighting) -> None:
        before, path.last = path.last, now
        path.sightings += 1
        if not self.counting or (self._in_hole(before) and self._in_hole(now)):
            path.still_since = path.stride_from = now
            return
        if (stride_m := now.distance_m(path.stride_from)) > _STRIDE_M:
            # Across a gap in the sightings, a robot that turned drove an arc.
            half_turn = min(now.turn(before), math.pi / 2) / 2 + 1e-9
            path.travel_m += stride_m * half_turn / math.sin(half_turn)
            path.stride_from = now
        (width_m, height_m), (rows, columns) = self.arena.size_m, self.stuck_s.shape
        cell = _index(now.y + height_m / 2, rows), _index(now.x + width_m / 2, columns)
        self.presence_s[cell] += now.time_s - before.time_s
        since = path.still_since
        if now.distance_m(since) > STUCK_M or now.turn(since) > math.radians(STUCK_DEG):
            path.still_since = now
        elif now.time_s - since.time_s >= STUCK_S:
            was_stuck = before.time_s - since.time_s >= STUCK_S
            added_s = now.time_s - (before if was_stuck else since).time_s
            path.stuck_s += added_s
            self.stuck_s[cell] += added_s

    def _in_hole(self, at: Sighting, margin_m: float = 0.0) -> bool:
        point_m = np.array([at.x, at.y])
        return any(goal.over_hole(point_m, margin_m) for goal in self.arena.goals)

    def robots(self, time_s: float) -> list[Robot]:
        robots = []
        # A half-hidden marker can be misread as another, but not for long.
        most = max((path.sightings for path in self._paths.values()), default=0)
        for marker, path in sorted(self._paths.items()):
            if path.sightings < min(_SURE_SIGHTINGS, most / 2):
                continue
            last = path.last
            visible = time_s - last.time_s <= _VISIBLE_S
            # One that tips in is last seen at the brink.
            lost = self._in_hole(last, 0.0 if visible else 0.04)
            robots.append(Robot(marker, visible, lost, last.x, last.y, path.travel_m, path.stuck_s))
        return robots
