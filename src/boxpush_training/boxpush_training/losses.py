"""The losses beside the head's own. A loss gives one value for each window of a batch."""

from collections.abc import Callable
from typing import NamedTuple

from boxpush_training.backend import Tensor, tf


class Step(NamedTuple):
    """What a loss can see. The first axis of each is the window; commands span -1 to 1."""

    command: Tensor  # [windows, 2]
    demonstrated: Tensor  # [windows, 2]
    expert_weights: Tensor  # [windows, experts]
    embeddings: Tensor  # [windows, history, embedding], oldest first


Loss = Callable[[Step], Tensor]


def routing(expert_weights: Tensor) -> Tensor:
    """The sum of w log w: the negative of the routing entropy."""
    return tf.reduce_sum(expert_weights * tf.math.log(tf.maximum(expert_weights, 1e-12)), axis=-1)


def world(predicted: Tensor, future: Tensor, exists: Tensor) -> Tensor:
    """The mean squared error of predicted embeddings, over the future steps that exist."""
    # A target that could move would let the encoder win by making all embeddings alike.
    errors = tf.reduce_mean(tf.square(predicted - tf.stop_gradient(future)), axis=-1)
    return tf.reduce_sum(errors * exists, axis=-1) / tf.maximum(tf.reduce_sum(exists, axis=-1), 1.0)
