"""Action heads. A head says what the experts put out, how that learns, and what it commands."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from boxpush_training.backend import Tensor, tf
from boxpush_training.recipe import Recipe


class Outputs(NamedTuple):
    """What the experts put out for a batch of windows."""

    mixed: Tensor  # [windows, size]: their mean, by the router's weights
    by_expert: list[Tensor]  # each [windows, size]
    expert_weights: Tensor  # [windows, experts]


class Head(Protocol):
    """Commands are [windows, 2], in units of the limits."""

    size: int  # how many numbers an expert puts out

    def loss(self, outputs: Outputs, demonstrated: Tensor) -> Tensor:
        """One value for each window."""

    def decode(self, outputs: Outputs) -> Tensor:
        """The commands. This runs on the robot: use operators that TFLite has in int8."""


HeadMaker = Callable[[Recipe], Head]


class Huber:
    """The paper's head: the output is the command, learned by the Huber loss."""

    size = 2

    def __init__(self, recipe: Recipe) -> None:
        self.delta = recipe.loss.huber_delta

    def loss(self, outputs: Outputs, demonstrated: Tensor) -> Tensor:
        error = tf.abs(outputs.mixed - demonstrated)
        near = tf.minimum(error, self.delta)
        return tf.reduce_mean(near * (error - near / 2), axis=-1)

    def decode(self, outputs: Outputs) -> Tensor:
        return outputs.mixed
