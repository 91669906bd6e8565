"""An arena as a data file describes it, and the rule that says when a box is delivered."""

import itertools
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt, model_validator

from boxpush_core.files.settings import Settings, load_settings, shipped_or_file

DEFAULT_ARENA = "collection"
MAX_BOXES = 200

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Length = Annotated[float, Field(ge=0.01, le=20)]
Level = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Level, Level, Level]


class BoxKind(Settings):
    name: str
    count: int = Field(ge=1, le=MAX_BOXES)
    size_m: tuple[Length, Length, Length]
    colour: Colour


class Hole(Settings):
    size_m: tuple[Length, Length]
    depth_m: Length


class Tower(Settings):
    """The solid landmark that robots know a goal by. A low one is a block."""

    centre_m: tuple[float, float] | None = None  # By default the goal's.
    size_m: tuple[Length, Length]
    height_m: Length
    colours: tuple[Colour, ...] = Field(min_length=1, max_length=10)


class Goal(Settings):
    """A rectangle of the floor, with a tower on it."""

    accepts: tuple[str, ...] = Field(min_length=1)
    centre_m: tuple[float, float]
    size_m: tuple[Length, Length]
    colour: Colour | None = None  # Of its carpet, if it has one.
    hole: Hole | None = None  # At its centre, round the tower.
    tower: Tower

    @model_validator(mode="after")
    def _nested(self) -> Self:
        spare_m = np.subtract(self.size_m, self.tower.size_m) / 2
        if spare_m.max() <= 0 or not self._within(np.array(self.tower_m), spare_m + 1e-9):
            raise ValueError("the tower must stand inside its goal, and leave room for boxes")
        if self.hole is None:
            return self
        if (np.diff([self.tower.size_m, self.hole.size_m, self.size_m], axis=0) <= 0).any():
            raise ValueError("the tower must be smaller than the hole, and the hole than the goal")
        if self.tower_m != self.centre_m:
            raise ValueError("a tower stands in the middle of its hole: leave out its `centre_m`")
        if self.colour is None:
            raise ValueError("a hole lies in a carpet: give the goal a `colour`")
        return self

    @property
    def tower_m(self) -> tuple[float, float]:
        """The tower's centre."""
        return self.tower.centre_m or self.centre_m

    def covers(self, points_m: Floats, margin_m: float = 0.0) -> Flags:
        return self._within(points_m, np.divide(self.size_m, 2) + margin_m)

    def over_hole(self, points_m: Floats, margin_m: float = 0.0) -> Flags:
        if self.hole is None:
            return np.zeros(np.shape(points_m)[:-1], bool)
        return self._within(points_m, np.divide(self.hole.size_m, 2) + margin_m)

    def in_tower(self, points_m: Floats, margin_m: float = 0.0) -> Flags:
        shifted_m = points_m + np.subtract(self.centre_m, self.tower_m)
        return self._within(shifted_m, np.divide(self.tower.size_m, 2) + margin_m)

    def _within(self, points_m: Floats, half_m: Floats) -> Flags:
        return np.asarray((np.abs(points_m - self.centre_m) <= half_m).all(axis=-1))


class Defaults(Settings):
    """How the task is run where a command's options do not say."""

    robots: tuple[PositiveInt, ...] = Field(default=(10,), min_length=1)
    seconds: float = Field(default=120.0, ge=1, le=36_000)
    demonstration_robots: int = Field(default=10, ge=2)


class Arena(Settings):
    """A walled rectangle. The origin is its centre; x runs right and y up, seen from above."""

    version: Literal[1] = 1
    size_m: tuple[Length, Length]
    floor_colour: Colour
    wall_colour: Colour
    wall_height_m: Length
    boxes: tuple[BoxKind, ...] = Field(min_length=1)
    goals: tuple[Goal, ...] = Field(min_length=1, max_length=8)
    defaults: Defaults = Defaults()

    @model_validator(mode="after")
    def _boxes_match_goals(self) -> Self:
        names = {kind.name for kind in self.boxes}
        accepted = {name for goal in self.goals for name in goal.accepts}
        if accepted - names:
            raise ValueError(f"a goal accepts '{min(accepted - names)}', but no box has that name")
        if names - accepted:
            raise ValueError(f"no goal accepts '{min(names - accepted)}': add it to an `accepts`")
        if self.box_count > MAX_BOXES:
            raise ValueError(f"{self.box_count} boxes are too many: the limit is {MAX_BOXES}")
        return self

    @model_validator(mode="after")
    def _goals_fit(self) -> Self:
        for goal in self.goals:
            if (2 * np.abs(goal.centre_m) + goal.size_m > np.add(self.size_m, 1e-9)).any():
                raise ValueError(f"the goal at {goal.centre_m} crosses a wall: move it inwards")
        for one, other in itertools.combinations(self.goals, 2):
            apart_m = np.abs(np.subtract(one.centre_m, other.centre_m))
            if (2 * apart_m < np.add(one.size_m, other.size_m)).all():
                raise ValueError(f"the goals at {one.centre_m} and {other.centre_m} overlap")
        return self

    @model_validator(mode="after")
    def _goals_alike(self) -> Self:
        if len({goal.hole is None for goal in self.goals}) > 1:
            raise ValueError("only some of the goals have a `hole`: give one to all, or to none")
        return self

    @property
    def deliveries_are_final(self) -> bool:
        """So they are with holes. Without, a box counts only while it is on its goal."""
        return self.goals[0].hole is not None

    @property
    def box_count(self) -> int:
        return sum(kind.count for kind in self.boxes)

    @property
    def each_box(self) -> list[BoxKind]:
        """Every box's kind, in the order in which boxes are numbered."""
        return [kind for kind in self.boxes for _ in range(kind.count)]

    def delivers(self, name: str, centres_m: Floats) -> Flags:
        """Which boxes of this kind count: those whose centre is on a goal that accepts them."""
        on_goal = [goal.covers(centres_m) for goal in self.goals if name in goal.accepts]
        return np.asarray(np.any(on_goal, axis=0))


def load_arena(name: str = DEFAULT_ARENA) -> Arena:
    """A shipped arena by its name, or the user's own YAML file."""
    return load_settings(Arena, shipped_or_file(name, Path(__file__).parent / "arenas", "arena"))
