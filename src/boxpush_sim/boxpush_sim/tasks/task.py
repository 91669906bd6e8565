"""What the simulator, the operators and the demonstrations ask of a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from boxpush_core.arena import Arena, Flags, Floats
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_sim.operators.view import View
from boxpush_sim.world.layout import Stage


class Rules(NamedTuple):
    """One way to do a task: the operator's script, and how each kind of episode starts."""

    operate: Callable[[Arena, View], Command]
    stages: Mapping[str, Stage]


class Task(ABC):
    name: ClassVar[str]  # That of the shipped arena, and of the shipped model.
    all_rules: ClassVar[Mapping[str, Rules]]
    # By kind. Many short episodes show more lights, layouts and mishaps than a few long ones.
    episode_samples: ClassVar[Mapping[str, int]]
    # By kind, how long a fleet runs from one start when all its robots are labelled.
    fleet_steps: ClassVar[Mapping[str, int]] = {
        "single": 48,
        "static": 72,
        "dynamic": 240,
        "recovery": 12,
    }
    mistaken_share: ClassVar[float] = 0.0  # Of episodes, in which it heads for the wrong goal.

    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def rules(self, name: str = "plain") -> Rules:
        if name not in self.all_rules:
            raise UserError(f"the {name} rules need goals with holes: use the plain operator here.")
        return self.all_rules[name]

    @abstractmethod
    def counts(self, on_goal: Flags, counted: Flags) -> Flags:
        """Which boxes count as delivered now, given those that did a step ago."""

    @abstractmethod
    def to_put_back(self, fallen: Flags, counted_for_s: Floats) -> Flags:
        """Which boxes return to the floor in steady state."""
